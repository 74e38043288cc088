package diagnosis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/muster-dev/muster/internal/gang"
)

// Reasons in a scheduler's message on a pod. [gang.Wording] explains those of the gang schedulers.
var (
	topologyMessage = regexp.MustCompile(`pod (anti-)?affinity rules|pods anti-affinity rules|topology spread constraints`)
	volumeMessage   = regexp.MustCompile(`volume zone|PersistentVolume's node affinity|volume node affinity|max volume count|ReadWriteOncePod`)
	taintMessage    = regexp.MustCompile(`untolerated taint|had taints? `)
	selectorMessage = regexp.MustCompile(`node affinity/selector|match node selector`)
	cordonMessage   = regexp.MustCompile(`were unschedulable`)
	// resourceMessage has the resource's name in one of its groups, unless a node has too many pods.
	resourceMessage = anyScheduler(func(w gang.Wording) []string { return []string{`Insufficient ([^\s,]*[^\s,.])|Too many pods`, w.Lacks} })

	fallenMessage  = anyScheduler(func(w gang.Wording) []string { return []string{w.Fallen} })
	gangMessage    = anyScheduler(func(w gang.Wording) []string { return []string{w.NoRoom, w.Fallen} })
	queuedMessage  = anyScheduler(func(w gang.Wording) []string { return []string{w.Queued} })
	shortOfMembers = anyScheduler(func(w gang.Wording) []string { return []string{w.Short} })
	groupNotFound  = anyScheduler(func(w gang.Wording) []string { return []string{w.NoGroup} })
	// echoMessage is about another pod, or about a gang that was not tried.
	echoMessage = anyScheduler(func(w gang.Wording) []string { return []string{w.Fallen, w.Queued, w.Short, w.NoGroup} })
)

func anyScheduler(phrases func(gang.Wording) []string) *regexp.Regexp {
	var all []string
	for _, backend := range gang.Backends() {
		all = append(all, phrases(backend.Traits().Wording)...)
	}
	return regexp.MustCompile(strings.Join(slices.DeleteFunc(all, func(phrase string) bool { return phrase == "" }), "|"))
}

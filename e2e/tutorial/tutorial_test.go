package tutorial

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/playground"
	"github.com/muster-dev/muster/e2e/tools"
)

const page = "docs/tutorial.md"

// settleTime is how long -update waits for the page's output, before it takes another.
const settleTime = 30 * time.Second

var update = flag.Bool("update", false, "write the output that differs into the page")

// This is the cluster of "make up", less the controllers that the tutorial has no use for.
var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet},
	Backend:    cluster.Coscheduling,
	Nodes:      playground.Nodes(playground.Size),
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

var (
	// A step is a command, and the lines up to the next one or to the end of its block.
	stepPattern = regexp.MustCompile("(?m)^\\$ (.+)\n((?:(?:[^$`\n].*)?\n)*)")
	// looks matches the commands that change nothing, and that a reader may have to repeat.
	looks = regexp.MustCompile(`^(muster|kubectl (get|events)) `)
	// varying matches what differs from run to run: ages, and which rank in explain's map got no node.
	varying = regexp.MustCompile(`\b(\d+[hms])+\b|#+o#*|o#+`)
)

func TestTutorial(t *testing.T) {
	root, err := tools.Root()
	must(t, err)
	t.Chdir(root)
	content, err := os.ReadFile(page)
	must(t, err)
	must(t, c.EnableNamespace(t.Context(), corev1.NamespaceDefault))

	if !stepPattern.Match(content) {
		t.Fatal(page, "has no command")
	}
	played := stepPattern.ReplaceAllStringFunc(string(content), func(step string) string {
		parts := stepPattern.FindStringSubmatch(step)
		return "$ " + parts[1] + "\n" + play(t, parts[1], parts[2])
	})
	if *update {
		must(t, os.WriteFile(filepath.Clean(page), []byte(played), 0o600))
	}
}

// play runs a command, and returns the output that the page should show.
func play(t *testing.T, command, shown string) string {
	printed := shown
	try := func(context.Context) error {
		result := commandOf(t, command).Run(t)
		if printed = result.Stderr + result.Stdout; strings.HasPrefix(command, "muster ") {
			printed = result.Stdout + result.Stderr // Its summary comes last.
		}
		if steady(printed) != steady(shown) {
			return errors.New("it prints\n" + printed)
		}
		printed = shown
		return nil
	}
	ctx := t.Context()
	if *update {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, settleTime)
		defer cancel()
	}
	err := try(ctx)
	if err != nil && looks.MatchString(command) {
		err = cluster.Poll(ctx, "it prints what the page shows", try)
	}
	if err != nil && !*update {
		t.Fatalf("%s: %v\nand the page shows\n%s", command, err, shown)
	}
	return printed
}

func commandOf(t *testing.T, line string) cluster.Command {
	words := strings.Fields(strings.ReplaceAll(line, "'", ""))
	if words[0] == "muster" {
		return c.CLI(words[1:]...)
	}
	if words[0] != "kubectl" {
		t.Fatalf("%s: only kubectl and muster can be run", line)
	}
	return c.Kubectl(words[1:]...)
}

func steady(output string) string {
	return strings.Join(strings.Fields(varying.ReplaceAllString(output, "")), " ")
}

func TestThePageShowsThePolicyThatItApplies(t *testing.T) {
	text, err := os.ReadFile("../../" + page)
	must(t, err)
	policy, err := os.ReadFile("../../docs/tutorial/policy.yaml")
	must(t, err)
	if !strings.Contains(string(text), fmt.Sprintf("```yaml\n%s```", policy)) {
		t.Errorf("%s does not show\n%s", page, policy)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

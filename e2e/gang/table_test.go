package gang_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

// TestTheManualsTableOfBackEnds writes the back end's column from what it sees on the real scheduler.
func TestTheManualsTableOfBackEnds(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	settings := "gang: {timeoutSeconds: 77}"
	if queue, ok := queueOfThreeCPUs[backend]; ok {
		s.Create(t, "", fmt.Sprintf(queue, s.namespace)).Must(t)
		settings += ", queue: {name: " + s.namespace + "}"
	}
	s.usePolicy(settings)
	s.submit("plain", pyTorchJob(""))
	s.submitWith("priorityClassName: "+s.urgentClass(), "urgent", pyTorchJob(""))
	pods := s.waitForRunning(6)
	worker, plain, urgent := &pods[1], s.podGroupOf(pods[0]), s.podGroupOf(pods[3])

	seen := map[string]string{
		"Version run": s.versionRun(),
		"Scheduler name, unless `gang.schedulerName` is set": "`" + worker.Spec.SchedulerName + "`",
		"PodGroup":                        "`" + plain.GetAPIVersion() + "`",
		"The pod's gang":                  gangKeys(worker, plain.GetName()),
		"The pod's role":                  keyWith(worker, "worker"),
		"Minimum for each role":           roleMinimums(plain),
		"`minResources`":                  statedResources(plain, urgent),
		"Queue":                           yesIf(field(plain, "spec.queue").String() == s.namespace),
		"Priority class":                  s.priorityClassCell(t, urgent),
		"`gang.timeoutSeconds`":           yesIf(strings.Contains(field(plain, "spec").Raw, ":77")),
		"Counts pods that have succeeded": cmp.Or(yesIf(countsSucceeded(t)), "No"),
	}
	column := columnOf(t, backend.Name)
	must(t, expect("rows", len(column), len(seen)))
	for row, cell := range column {
		if got, ok := seen[row]; !ok || got != cell {
			t.Errorf("%s: the manual says %q, and the cluster shows %q", row, cell, got)
		}
	}
}

func columnOf(t *testing.T, name string) map[string]string {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "gangs.md"))
	must(t, err)
	_, section, _ := strings.Cut(string(page), "## Back ends\n\n")
	table, _, _ := strings.Cut(section, "\n\n")
	lines := strings.Split(table, "\n")
	index := slices.Index(strings.Split(lines[0], "|"), " `"+name+"` ")
	must(t, expect("the table has the column "+name, index > 0, true))
	column := map[string]string{}
	for _, line := range lines[2:] {
		cells := strings.Split(line, "|")
		column[strings.TrimSpace(cells[1])] = strings.TrimSpace(cells[index])
	}
	return column
}

func yesIf(holds bool) string {
	if holds {
		return "Yes"
	}
	return ""
}

func (s *site) podGroupOf(pod corev1.Pod) *unstructured.Unstructured {
	s.t.Helper()
	podGroup := s.Backend.NewPodGroup(s.namespace, s.Backend.GroupOf(&pod), 0)
	must(s.t, s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(podGroup), podGroup))
	return podGroup
}

func (s *site) versionRun() string {
	tool, module := tools.APIServer, "k8s.io/kubernetes"
	switch s.Backend {
	case cluster.Coscheduling:
		tool, module = tools.Scheduler, "sigs.k8s.io/scheduler-plugins"
	case cluster.Volcano:
		tool, module = tools.VolcanoScheduler, "volcano.sh/volcano"
	case cluster.KAI:
		tool, module = tools.KAIScheduler, "github.com/kai-scheduler/KAI-scheduler"
	}
	source, err := tool.Source(s.t.Context(), module)
	must(s.t, err)
	_, version, _ := strings.Cut(filepath.Base(source), "@v")
	if s.Backend == cluster.Native {
		return "Kubernetes " + version
	}
	return version
}

// notTheSchedulers matches the keys that Muster and the operator set for themselves.
var notTheSchedulers = regexp.MustCompile(`^(muster\.dev|training\.kubeflow\.org)/`)

// keyWith names the labels and annotations of a pod that have a value.
func keyWith(pod *corev1.Pod, value string) string {
	var found []string
	for sort, entries := range map[string]map[string]string{"Label": pod.Labels, "Annotation": pod.Annotations} {
		for key := range entries {
			if entries[key] == value && !notTheSchedulers.MatchString(key) {
				found = append(found, sort+" `"+key+"`")
			}
		}
	}
	return strings.Join(found, " and ")
}

func gangKeys(pod *corev1.Pod, gang string) string {
	const path, skip = "spec.schedulingGroup.podGroupName", "kai.scheduler/skip-podgrouper"
	cell := keyWith(pod, gang)
	if field(pod, path).String() == gang {
		cell += "Field `" + path + "`"
	}
	if pod.Annotations[skip] == "true" {
		cell += ", with `" + skip + "`"
	}
	return cell
}

// roleMinimums names the field that asks for one master and two workers.
func roleMinimums(podGroup *unstructured.Unstructured) (cell string) {
	field(podGroup, "spec").ForEach(func(name, value gjson.Result) bool {
		if value.Get("[master,worker]").Raw == "[1,2]" || value.Get(`[#(name=="master").minMember,#(name=="worker").minMember]`).Raw == "[1,2]" {
			cell += "`" + name.String() + "`"
		}
		return true
	})
	return cell
}

func statedResources(plain, urgent *unstructured.Unstructured) string {
	states := func(podGroup *unstructured.Unstructured) bool {
		return field(podGroup, `spec.minResources.example\.com*`).String() == "3"
	}
	if states(plain) && !states(urgent) {
		return "Unless the gang [may preempt](#preemption)"
	}
	return yesIf(states(plain))
}

func (s *site) priorityClassCell(t *testing.T, urgent *unstructured.Unstructured) string {
	const path, gate = "spec.priorityClassName", "WorkloadAwarePreemption"
	if named := field(urgent, path).String() == s.namespace; named || s.Backend != cluster.Native {
		return yesIf(named)
	}
	gated := roomySite(t, ownCluster(t, cluster.Options{
		Components: []cluster.Component{controllers, cluster.Scheduler}, Backend: cluster.Native,
		APIServerFlags: []string{"--feature-gates=GangScheduling=true," + gate + "=true"},
	}))
	gated.submitWith("priorityClassName: "+gated.urgentClass(), "urgent", job(2, 2))
	if field(&gated.waitForGangs(2)[0], path).String() != gated.namespace {
		return ""
	}
	return "Under the gate `" + gate + "`"
}

// countsSucceeded asks the scheduler alone: does it replace one pod of a gang of two, after the other has succeeded?
func countsSucceeded(t *testing.T) bool {
	s := &site{standard, t, standard.PlainNamespace(t)}
	s.addNodes(1, 100)
	add := func(podGroup, name string) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name, Labels: map[string]string{"app": podGroup}}}
		pod.Spec.RestartPolicy, pod.Spec.Containers = corev1.RestartPolicyNever, []corev1.Container{{
			Name: "main", Image: "example.com/train:1", Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{s.slot(): resource.MustParse("1")}},
		}}
		backend.Join(pod, podGroup)
		must(t, s.Client.Create(t.Context(), pod))
		return pod
	}
	// The scheduler has seen all that came before a pod that it has placed.
	catchUp := func(name string) {
		must(t, s.Client.Create(t.Context(), backend.NewPodGroup(s.namespace, name, 1)))
		add(name, name)
		s.WaitForReadyPods(t, s.namespace, 1, of(name))
	}
	must(t, s.Client.Create(t.Context(), backend.NewPodGroup(s.namespace, "pair", 2)))
	done, lost := add("pair", "done"), add("pair", "lost")
	s.WaitForReadyPods(t, s.namespace, 2)
	s.SucceedPod(t, done)
	s.delete(lost)
	s.WaitUntilGone(t, lost)
	catchUp("before")
	replacement := add("pair", "replacement")
	catchUp("after")
	catchUp("later") // A binding may trail the next one.
	must(t, s.Client.Get(t.Context(), client.ObjectKeyFromObject(replacement), replacement))
	counts := replacement.Spec.NodeName != ""
	must(t, expect("what the other tests take for granted", backend.CountsSucceeded, counts))
	return counts
}

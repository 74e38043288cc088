package setup

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var readinessDeadlockRule = validation.Rule{
	ID: "readiness-deadlock", Severity: validation.Warning, Symptoms: validation.NotReady | validation.Crashes,
	Check:   validation.EachTemplate(checkReadinessDeadlock),
	Summary: "Peers get a pod's address, or are created, only once it is Ready, and its probe may wait for those peers.",
	Remedy:  "Set `publishNotReadyAddresses` where the Service is yours to set. Otherwise probe something that is up before the peers have met.",
}

func checkReadinessDeadlock(s *validation.Subject, role *workload.Role) field.ErrorList {
	probed := func(c corev1.Container) bool { return c.ReadinessProbe != nil || c.StartupProbe != nil }
	if role.Total() == 0 || !slices.ContainsFunc(role.Template.Spec.Containers, probed) {
		return nil
	}
	kept, remedy := "get its address", hidesUnready(s, role)
	if holdsBackPeers(s, role) {
		kept, remedy = "are created", "start them together"
	} else if remedy == "" || !isCalled(s, role) {
		return nil
	}
	for _, c := range workers(s, role) {
		name, probe := "readinessProbe", c.Template.ReadinessProbe
		if !mayAwaitPeers(c, probe) {
			name, probe = "startupProbe", c.Template.StartupProbe
		}
		if mayAwaitPeers(c, probe) {
			return field.ErrorList{validation.Remark(c.Path.Child(name).Field(),
				"peers %s only once the pod is Ready, so if this waits for them, all hang; %s", kept, remedy)}
		}
	}
	return nil
}

// holdsBackPeers says whether pods that come to the role's rendezvous are created only once it is Ready.
func holdsBackPeers(s *validation.Subject, role *workload.Role) bool {
	follows := func(group *workload.Group) bool {
		return slices.Contains(group.After, workload.Dependency{Role: role.Name})
	}
	return slices.ContainsFunc(s.Groups, follows) && slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool {
		return follows(l.At.Role.Group) && callsPod(l) && l.Address.Pod.Role == role
	})
}

// hidesUnready returns the way out if the role's pods have no names until they are Ready, and otherwise "".
func hidesUnready(s *validation.Subject, role *workload.Role) (remedy string) {
	subdomain := s.CreatedPod(role).Spec.Subdomain
	for _, service := range s.GivenServices() {
		switch {
		case service.Name != subdomain:
		case service.Spec.PublishNotReadyAddresses:
			return ""
		default:
			return "set publishNotReadyAddresses in its Service"
		}
	}
	switch {
	case !s.HidesUnready || peers.Address(s.Model(), role.Group) == plan.AddressService:
		return ""
	case role.Job != nil:
		return "set publishNotReadyAddresses to true"
	}
	return "probe what is up before they meet"
}

// isCalled says whether other pods need the name of one of the role's to get going.
func isCalled(s *validation.Subject, role *workload.Role) bool {
	switch group := role.Group; {
	case peers.NeedNames(s.Model(), group, s.Intent):
		return getsNames(s, group)
	case s.Hostfile != nil:
		return slices.Contains(s.Hostfile.Roles, role)
	case group.Size() > 1 && role == group.Leader() && getsNames(s, group) && (role.Job == nil || namesOwnPod(s, role)):
		return true
	}
	return slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool { return callsPod(l) && l.Address.Pod.Role == role })
}

// namesOwnPod tells a Job's pods that meet from servers that only others call.
func namesOwnPod(s *validation.Subject, role *workload.Role) bool {
	return s.HasCoordinator || slices.ContainsFunc(workers(s, role), func(c *predict.Container) bool {
		return c.NamesLauncher() || mentions(c.Template, s.Hostname(role.First()), "MASTER_ADDR", "-0."+c.Pod.Spec.Subdomain)
	})
}

// workers returns the containers that meet the peers: those with a launcher, or else the first.
func workers(s *validation.Subject, role *workload.Role) []*predict.Container {
	all := s.ContainersAt(role.First())[len(role.Template.Spec.InitContainers):]
	if launching := slices.DeleteFunc(slices.Clone(all), func(c *predict.Container) bool { return len(c.Launches()) == 0 }); len(launching) > 0 {
		return launching
	}
	return all[:1]
}

// mayAwaitPeers is false for the probes that are known to pass in a pod by itself.
func mayAwaitPeers(c *predict.Container, probe *corev1.Probe) bool {
	switch {
	case probe == nil:
		return false
	case probe.TCPSocket != nil:
		return !listensEarly(c, probe.TCPSocket.Port.String())
	case probe.Exec == nil:
		return true
	}
	line := strings.Join(probe.Exec.Command, " ")
	fields := strings.Fields(line)
	if len(fields) == 0 || slices.Contains([]string{"true", "/bin/true"}, fields[len(fields)-1]) || words.AnyIn(line, "ssh", "pgrep", "pidof", "ps ", "-smi", "ibstat") {
		return false
	}
	// A script that makes the file itself, ahead of any launcher, does so once it is set up.
	file := fields[len(fields)-1]
	before, _, makes := strings.Cut(strings.Join(slices.Concat(c.Spec.Command, c.Spec.Args), " "), file)
	return !strings.HasPrefix(file, "/") || !makes || words.AnyIn(before, "torchrun", "torch.distributed", "accelerate launch", "deepspeed ")
}

// listensEarly says whether a port may be one at which peers arrive, and not one that opens once they have.
func listensEarly(c *predict.Container, port string) bool {
	for _, l := range c.Launches() {
		if l.Launcher == launcher.VLLM || l.Launcher == launcher.SGLang {
			return l.Port.Known() && strconv.Itoa(l.Port.Value) == port
		}
	}
	return !slices.Contains([]string{"80", "8000", "8080", "http"}, port)
}

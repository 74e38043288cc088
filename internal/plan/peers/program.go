package peers

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// Variables of the frameworks.
const (
	EnvTorchNodes     = "PET_NNODES"
	EnvTorchRank      = "PET_NODE_RANK"
	EnvTorchAddress   = "PET_MASTER_ADDR"
	EnvTorchPort      = "PET_MASTER_PORT"
	EnvTorchProcesses = "PET_NPROC_PER_NODE"

	EnvJAXAddress   = "JAX_COORDINATOR_ADDRESS"
	EnvJAXProcesses = "JAX_NUM_PROCESSES"
	EnvJAXRank      = "JAX_PROCESS_ID"
)

// Framework is how a manifest shows that a container runs one.
type Framework struct {
	// Launchers are what starts it. Rank and Size are its variables.
	Launchers  []string
	Rank, Size string
}

// Frameworks holds each value of the framework annotation.
var Frameworks = map[string]Framework{
	api.FrameworkTorch: {Launchers: []string{"torchrun", "torch.distributed.run", "torch.distributed.launch"}, Rank: EnvTorchRank, Size: EnvTorchNodes},
	api.FrameworkJAX:   {Launchers: []string{"jax.distributed"}, Rank: EnvJAXRank, Size: EnvJAXProcesses},
}

func (f Framework) launches(container *corev1.Container) bool {
	text := podspec.Text(container)
	return slices.ContainsFunc(f.Launchers, func(launcher string) bool { return strings.Contains(text, launcher) })
}

// program is what a manifest shows of the program that a role runs.
type program struct {
	// named says that a container starts the framework, or reads its rank.
	named       bool
	accelerated bool
	// image is that of the container with GPUs, or else of the first.
	image string
	// slice is the TPU slice of a role that runs JAX on one. JAX joins all of its chips, and nothing else.
	slice string
}

func programOf(role *workload.Role, framework string) program {
	f, spec := Frameworks[framework], &role.Template.Spec
	if shape, found := tpu.ShapeOf(role.Template); found && framework == api.FrameworkJAX {
		return program{named: true, accelerated: true, slice: shape.String()}
	}
	p := program{accelerated: podspec.UsesAccelerators(spec)}
	for i := range spec.Containers {
		container := &spec.Containers[i]
		p.named = p.named || f.launches(container) || podspec.Mentions(container, f.Rank)
	}
	if len(spec.Containers) > 0 {
		p.image = spec.Containers[max(slices.IndexFunc(spec.Containers, hasGPUs), 0)].Image
	}
	return p
}

func hasGPUs(container corev1.Container) bool {
	return podspec.GPUs(&container) > 0
}

// nodesFlag finds the most nodes that a torchrun command line allows.
var nodesFlag = regexp.MustCompile(`--nnodes[= ](?:\d+:)?(\d+)`)

// standsAlone says whether the user gave a role's rendezvous the size of that role.
func standsAlone(role *workload.Role, framework string) bool {
	own := strconv.FormatInt(role.Total()*int64(max(len(ProcessContainers(role, framework)), 1)), 10)
	return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool {
		text, size := podspec.Text(&c), podspec.Literal(&c, Frameworks[framework].Size)
		if flag := nodesFlag.FindStringSubmatch(text); flag != nil {
			size = flag[1]
		}
		return size[strings.LastIndexByte(size, ':')+1:] == own || Frameworks[framework].launches(&c) && strings.Contains(text, "--standalone")
	})
}

// independentSlices says whether the user keeps a role's TPU slices from working together.
func independentSlices(role *workload.Role) bool {
	return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool { return podspec.Literal(&c, tpu.EnvNumSlices) == "1" })
}

// ProcessContainers names the containers that are a process each, in a pod that has several: those with
// chips, or else those that start the framework, or else those that run one command on GPUs of their own.
func ProcessContainers(role *workload.Role, framework string) []string {
	containers := role.Template.Spec.Containers
	if len(containers) < 2 {
		return nil
	}
	first := containers[max(slices.IndexFunc(containers, hasGPUs), 0)]
	for _, isProcess := range []func(corev1.Container) bool{
		tpu.HasChips,
		func(c corev1.Container) bool { return Frameworks[framework].launches(&c) },
		func(c corev1.Container) bool {
			return hasGPUs(c) && c.Image == first.Image && slices.Equal(c.Command, first.Command) && slices.Equal(c.Args, first.Args)
		},
	} {
		var names []string
		for _, container := range containers {
			if isProcess(container) {
				names = append(names, container.Name)
			}
		}
		if len(names) == 1 {
			return nil
		} else if len(names) > 1 {
			return names
		}
	}
	return nil
}

package kinds

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

const (
	envPlugin        = "env"
	svcPlugin        = "svc"
	sshPlugin        = "ssh"
	mpiPlugin        = "mpi"
	pytorchPlugin    = "pytorch"
	tensorflowPlugin = "tensorflow"
	rayPlugin        = "ray"
	hcclPlugin       = "hcclrank"
)

var (
	// frameworkPlugins bring the svc plugin with them.
	frameworkPlugins = []string{mpiPlugin, pytorchPlugin, tensorflowPlugin, rayPlugin}
	knownPlugins     = append([]string{envPlugin, svcPlugin, sshPlugin, hcclPlugin}, frameworkPlugins...)
)

// volcanoPlugins holds the arguments of each plugin of a Volcano Job. The controller runs them in no fixed order.
type volcanoPlugins map[string][]string

// has counts those that the webhook adds, and not one with a null value, which the API server drops.
func (p volcanoPlugins) has(name string) bool {
	return p[name] != nil || name == sshPlugin && p.has(mpiPlugin) || name == svcPlugin && slices.ContainsFunc(frameworkPlugins, p.has)
}

// parse reads a plugin's arguments as it does itself: up to the first that it does not understand.
func (p volcanoPlugins) parse(name string, define func(*flag.FlagSet)) {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	define(flags)
	_ = flags.Parse(p[name])
}

type svcSettings struct{ publishesUnready bool }

func (p volcanoPlugins) svc() (s svcSettings) {
	p.parse(svcPlugin, func(flags *flag.FlagSet) {
		flags.BoolVar(&s.publishesUnready, "publish-not-ready-addresses", false, "")
		flags.Bool("disable-network-policy", false, "")
	})
	return s
}

// sshKeys returns where the keys are mounted.
func (p volcanoPlugins) sshKeys() (path string) {
	p.parse(sshPlugin, func(flags *flag.FlagSet) {
		flags.StringVar(&path, "ssh-key-file-path", rootsKeys, "")
		flags.String("ssh-private-key", "", "")
		flags.String("ssh-public-key", "", "")
	})
	return path
}

// frameworkSettings names the tasks that a plugin sets up, and the port on which they meet.
type frameworkSettings struct {
	leader, worker string
	port           int
}

func (s *frameworkSettings) define(flags *flag.FlagSet, leader string, port int) {
	flags.StringVar(&s.leader, leader, leader, "")
	flags.StringVar(&s.worker, "worker", "worker", "")
	if port != 0 {
		flags.IntVar(&s.port, "port", port, "")
	}
}

func (p volcanoPlugins) mpi() (s frameworkSettings) {
	p.parse(mpiPlugin, func(flags *flag.FlagSet) { s.define(flags, "master", 22) })
	return s
}

func (p volcanoPlugins) hccl() (s frameworkSettings) {
	p.parse(hcclPlugin, func(flags *flag.FlagSet) { s.define(flags, "master", 0) })
	return s
}

type pytorchSettings struct {
	frameworkSettings
	waits     bool
	waitImage string
}

func (p volcanoPlugins) pytorch() (s pytorchSettings) {
	p.parse(pytorchPlugin, func(flags *flag.FlagSet) {
		s.define(flags, "master", 23456)
		flags.BoolVar(&s.waits, "wait-master-enabled", false, "")
		flags.Int("wait-master-timeout", 0, "")
		flags.StringVar(&s.waitImage, "wait-master-image", "busybox:1.36.1", "")
	})
	return s
}

type tensorflowSettings struct {
	frameworkSettings
	ps, evaluator string
}

func (p volcanoPlugins) tensorflow() (s tensorflowSettings) {
	p.parse(tensorflowPlugin, func(flags *flag.FlagSet) {
		s.define(flags, "chief", 2222)
		flags.StringVar(&s.ps, "ps", "ps", "")
		flags.StringVar(&s.evaluator, "evaluator", "evaluator", "")
	})
	return s
}

type rayPluginSettings struct {
	frameworkSettings
	headContainer, workerContainer string
	dashboardPort, clientPort      int
}

func (p volcanoPlugins) ray() (s rayPluginSettings) {
	p.parse(rayPlugin, func(flags *flag.FlagSet) {
		s.define(flags, "head", 6379)
		flags.StringVar(&s.headContainer, "headContainer", "head", "")
		flags.StringVar(&s.workerContainer, "workerContainer", "worker", "")
		flags.IntVar(&s.dashboardPort, "dashboardPort", 8265, "")
		flags.IntVar(&s.clientPort, "clientPort", 10001, "")
	})
	return s
}

// leader returns the task that a plugin has the others call, if any.
func (p volcanoPlugins) leader() string {
	switch {
	case p.has(pytorchPlugin):
		return p.pytorch().leader
	case p.has(mpiPlugin):
		return p.mpi().leader
	case p.has(rayPlugin):
		return p.ray().leader
	case p.has(tensorflowPlugin):
		return p.tensorflow().leader
	}
	return ""
}

func (p volcanoPlugins) complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	mount := func(mount corev1.VolumeMount, source corev1.VolumeSource) {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
		mountInEach(pod.Spec.InitContainers, mount)
		mountInEach(pod.Spec.Containers, mount)
	}
	if p.has(svcPlugin) {
		pod.Spec.Hostname, pod.Spec.Subdomain = cmp.Or(pod.Spec.Hostname, pod.Name), cmp.Or(pod.Spec.Subdomain, w.Name())
		hosts := pluginObject(w, svcPlugin)
		mount(corev1.VolumeMount{Name: hosts.Name, MountPath: "/etc/volcano"}, corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: hosts}})
	}
	if p.has(sshPlugin) {
		keys, path := &corev1.SecretVolumeSource{SecretName: pluginObject(w, sshPlugin).Name, DefaultMode: new(int32(0o600))}, p.sshKeys()
		if path != rootsKeys {
			*keys.DefaultMode = 0o644
		}
		for _, key := range []string{"id_rsa", "id_rsa.pub", "authorized_keys", "config"} {
			keys.Items = append(keys.Items, corev1.KeyToPath{Key: key, Path: ".ssh/" + key})
		}
		mount(corev1.VolumeMount{Name: keys.SecretName, MountPath: path, SubPath: ".ssh"}, corev1.VolumeSource{Secret: keys})
	}
	if p.has(pytorchPlugin) {
		const name = "wait-for-master"
		s, own := p.pytorch(), slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == name })
		if s.waits && !own && at.Role.Name == s.worker && w.Role(s.leader) != nil {
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Name: name, Image: s.waitImage})
		}
	}
}

// pluginObject names the ConfigMap or Secret that a plugin makes, and its volume.
func pluginObject(w *workload.Workload, plugin string) corev1.LocalObjectReference {
	return corev1.LocalObjectReference{Name: w.Name() + "-" + plugin}
}

func (p volcanoPlugins) configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	var everywhere []corev1.EnvVar
	if p.has(envPlugin) {
		everywhere = variables("VK_TASK_INDEX", itoa(at.Index), "VC_TASK_INDEX", itoa(at.Index))
	}
	if p.has(svcPlugin) {
		everywhere = append(everywhere, taskVariables(w)...)
	}
	for container := range podspec.Containers(&pod.Spec) {
		container.Env = append(container.Env, everywhere...)
	}
	for _, plugin := range []struct {
		name      string
		configure func(*workload.Workload, workload.Position, *corev1.Pod)
	}{
		{mpiPlugin, p.configureMPI},
		{pytorchPlugin, p.configurePyTorch},
		{tensorflowPlugin, p.configureTensorFlow},
		{rayPlugin, p.configureRay},
		{hcclPlugin, p.configureHCCL},
	} {
		if p.has(plugin.name) {
			plugin.configure(w, at, pod)
		}
	}
}

func taskVariables(w *workload.Workload) (env []corev1.EnvVar) {
	spec := volcanoSpec(w)
	for i := range spec.Tasks {
		prefix := "VC_" + strings.ToUpper(strings.ReplaceAll(taskName(spec, i), "-", "_"))
		for _, name := range []string{prefix + "_HOSTS", prefix + "_NUM"} {
			key := &corev1.ConfigMapKeySelector{LocalObjectReference: pluginObject(w, svcPlugin), Key: name}
			env = append(env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: key}})
		}
	}
	return env
}

func taskHost(w *workload.Workload, role *workload.Role, index int64) string {
	spec := &role.Template.Spec
	return cmp.Or(spec.Hostname, w.Hostname(workload.Position{Role: role, Index: index})) + "." + cmp.Or(spec.Subdomain, w.Name())
}

// taskHosts has none for a task that is not there.
func taskHosts(w *workload.Workload, task, suffix string) (hosts []string) {
	if role := w.Role(task); role != nil {
		for index := range min(role.Pods, mostListedPeers) {
			hosts = append(hosts, taskHost(w, role, index)+suffix)
		}
	}
	return hosts
}

func taskPods(w *workload.Workload, task string) int64 {
	if role := w.Role(task); role != nil {
		return role.Pods
	}
	return 0
}

func openPort(container *corev1.Container, name string, port int) {
	number := int32(port)
	if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.ContainerPort == number }) {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: name, ContainerPort: number})
	}
}

func (p volcanoPlugins) configureMPI(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	var env []corev1.EnvVar
	s := p.mpi()
	if at.Role.Name == s.leader {
		env = variables("MPI_HOST", strings.Join(slices.Compact(taskHosts(w, s.worker, "")), ","))
	}
	for container := range podspec.Containers(&pod.Spec) {
		openPort(container, "mpijob-port", s.port)
		container.Env = append(container.Env, env...)
	}
}

func (p volcanoPlugins) configurePyTorch(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	s := p.pytorch()
	master := w.Role(s.leader)
	if master == nil {
		return
	}
	pods := master.Pods
	if s.worker != s.leader {
		pods += taskPods(w, s.worker)
	}
	env := variables("MASTER_ADDR", taskHost(w, master, 0), "MASTER_PORT", itoa(int64(s.port)), "WORLD_SIZE", itoa(pods))
	switch at.Role.Name {
	case s.worker:
		env = append(env, variables("RANK", itoa(at.Index+1))...)
	case s.leader:
		env = append(env, variables("RANK", "0")...)
	}
	for i := range pod.Spec.Containers {
		openPort(&pod.Spec.Containers[i], "pytorchjob-port", s.port)
		pod.Spec.Containers[i].Env = append(pod.Spec.Containers[i].Env, env...)
	}
}

// pluginTFConfig is TF_CONFIG, with its fields in the plugin's order.
type pluginTFConfig struct {
	Cluster struct {
		PS        []string `json:"ps,omitempty"`
		Worker    []string `json:"worker,omitempty"`
		Chief     []string `json:"chief,omitempty"`
		Evaluator []string `json:"evaluator,omitempty"`
	} `json:"cluster"`
	Task struct {
		Type  string `json:"type"`
		Index int64  `json:"index"`
	} `json:"task"`
}

func (p volcanoPlugins) configureTensorFlow(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	if len(w.Roles) == 1 && at.Role.Pods == 1 {
		return
	}
	var config pluginTFConfig
	s, cluster := p.tensorflow(), &config.Cluster
	hosts := func(task string) []string { return taskHosts(w, task, fmt.Sprint(":", s.port)) }
	cluster.PS, cluster.Worker, cluster.Chief, cluster.Evaluator = hosts(s.ps), hosts(s.worker), hosts(s.leader), hosts(s.evaluator)
	types := map[string]string{s.evaluator: "evaluator", s.ps: "ps", s.worker: "worker", s.leader: "chief"}
	config.Task.Type, config.Task.Index = cmp.Or(types[at.Role.Name], at.Role.Name), at.Index
	env := variables("TF_CONFIG", string(jsondoc.Marshal(config)))
	for i := range pod.Spec.Containers {
		pod.Spec.Containers[i].Env = append(pod.Spec.Containers[i].Env, env...)
	}
}

// configureRay leaves the commands as they are, though the plugin replaces them: findings lead back to the user's words.
func (p volcanoPlugins) configureRay(_ *workload.Workload, at workload.Position, pod *corev1.Pod) {
	s := p.ray()
	for i := range pod.Spec.Containers {
		if container := &pod.Spec.Containers[i]; at.Role.Name == s.leader && container.Name == s.headContainer {
			openPort(container, "gcs", s.port)
			openPort(container, "dashboard", s.dashboardPort)
			openPort(container, "client-server", s.clientPort)
		}
	}
}

func (p volcanoPlugins) configureHCCL(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	const key = "hccl/rankIndex"
	rank := pod.Annotations[key]
	for i := range pod.Spec.Containers {
		rank = cmp.Or(rank, podspec.Literal(&pod.Spec.Containers[i], "RANK"))
	}
	switch s := p.hccl(); at.Role.Name {
	case s.leader:
		rank = cmp.Or(rank, itoa(at.Index))
	case s.worker:
		rank = cmp.Or(rank, itoa(taskPods(w, s.leader)+at.Index))
	}
	if rank != "" {
		pod.Annotations[key] = rank
	}
}

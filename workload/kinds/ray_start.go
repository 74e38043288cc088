package kinds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

const rayAgentPort = 52365

// start puts "ray start" behind the container's own command line, unless that is to stay. It returns that command.
func (n rayNode) start(pod *corev1.Pod, main *corev1.Container) string {
	start := "ray start "
	if n.isHead() {
		start += "--head "
	}
	start += rayFlags(n.startParameters(main))
	// The operator joins the words without quoting them.
	own := ""
	if words := slices.Concat(main.Command, main.Args); len(words) > 0 {
		own = " " + strings.Join(words, "  ") + "  && "
	}
	if !strings.EqualFold(pod.Annotations[rayOwnCommand], "true") && !strings.Contains(own, "ray start") {
		main.Command, main.Args = rayShell(), []string{own + "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536}; " + start}
	}
	return start
}

func rayFlags(parameters map[string]string) string {
	var flags strings.Builder
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		value := parameters[name]
		switch valued := name == "log-color" || name == "include-dashboard" || name == "include-log-monitor"; {
		case !valued && strings.EqualFold(value, "true"):
			flags.WriteString(" --" + name + " ")
		case valued || !strings.EqualFold(value, "false"):
			flags.WriteString(" --" + name + "=" + value + " ")
		}
	}
	return flags.String()
}

// startParameters goes from the weakest source to the strongest: the container, the operator's defaults, and the group.
func (n rayNode) startParameters(main *corev1.Container) map[string]string {
	parameters := rayParametersOf(main)
	merge(&parameters, map[string]string{"metrics-export-port": itoa(int64(rayMetricsPort.ContainerPort)), "dashboard-agent-listen-port": itoa(rayAgentPort)})
	if n.isHead() {
		parameters["dashboard-host"] = "0.0.0.0"
	} else {
		parameters["address"] = n.headAddress() + ":" + n.headPort()
	}
	maps.Copy(parameters, n.parameters)
	stateRayResources(parameters, n.resources)
	addRayAccelerator(parameters, main.Resources.Limits)
	if len(n.labels) > 0 {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(n.labels)) {
			pairs = append(pairs, key+"="+n.labels[key])
		}
		parameters["labels"] = strings.Join(pairs, ",")
	}
	if parameters["block"] = "true"; n.isHead() {
		n.addHeadParameters(parameters)
	}
	return parameters
}

func (n rayNode) addHeadParameters(parameters map[string]string) {
	if n.autoscales() {
		parameters["no-monitor"] = "true"
	}
	options := ptr.Deref(n.GcsFaultToleranceOptions, ray.GcsFaultToleranceOptions{})
	if options.RedisUsername != nil {
		parameters["redis-username"] = "$" + rayRedisUsername
	}
	if options.RedisPassword != nil {
		parameters["redis-password"] = "$" + rayRedisPassword
	}
}

// rayParametersOf returns the resources that Ray is told of where the group states none.
func rayParametersOf(main *corev1.Container) map[string]string {
	parameters, limits := map[string]string{}, main.Resources.Limits
	offer := func(name string, amount resource.Quantity) {
		if parameters[name] == "" && !amount.IsZero() {
			parameters[name] = itoa(amount.Value())
		}
	}
	offer("num-cpus", limits[corev1.ResourceCPU])
	offer("num-cpus", main.Resources.Requests[corev1.ResourceCPU])
	offer("memory", limits[corev1.ResourceMemory])
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		if isRayGPU(string(name)) {
			offer("num-gpus", limits[name])
		}
	}
	return parameters
}

func isRayGPU(name string) bool {
	return strings.HasSuffix(name, "gpu") || strings.HasPrefix(name, "nvidia.com/mig-")
}

func stateRayResources(parameters, stated map[string]string) {
	custom := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		amount, err := resource.ParseQuantity(stated[name])
		switch lower := strings.ToLower(name); {
		case err != nil:
		case lower == string(corev1.ResourceCPU):
			parameters["num-cpus"] = itoa(amount.Value())
		case lower == string(corev1.ResourceMemory):
			parameters["memory"] = itoa(amount.Value())
		case isRayGPU(lower):
			parameters["num-gpus"] = itoa(amount.Value())
		default:
			custom[name] = amount.AsApproximateFloat64()
		}
	}
	setRayResources(parameters, custom)
}

func setRayResources(parameters map[string]string, custom map[string]float64) {
	if text, err := json.Marshal(custom); err == nil && len(custom) > 0 {
		parameters["resources"] = "'" + string(text) + "'"
	}
}

// addRayAccelerator tells Ray of one accelerator that is no GPU, unless it has been told of any.
func addRayAccelerator(parameters map[string]string, limits corev1.ResourceList) {
	name, amount := "neuron_cores", limits["aws.amazon.com/neuroncore"]
	if amount.IsZero() {
		name, amount = "TPU", limits["google.com/tpu"]
	}
	var custom map[string]float64
	if amount.IsZero() || json.Unmarshal([]byte(cmp.Or(strings.Trim(parameters["resources"], "'\"` "), "{}")), &custom) != nil {
		return
	}
	if _, told := custom[name]; !told && custom != nil {
		custom[name] = amount.AsApproximateFloat64()
		setRayResources(parameters, custom)
	}
}

func (n rayNode) addProbes(main *corev1.Container) {
	agent, timeout := n.portParameter("dashboard-agent-listen-port", rayAgentPort), int32(2)
	checks := []string{rayHealthCheck(2, itoa(int64(agent)), "api/local_raylet_healthz")}
	if n.isHead() {
		dashboard := n.portParameter("dashboard-port", rayDashboardPort.ContainerPort)
		checks, timeout = append(checks, rayHealthCheck(10, itoa(int64(dashboard)), "api/gcs_healthz")), 5
	}
	probe := func(delay, failures int32, overHTTP bool) *corev1.Probe {
		p := &corev1.Probe{InitialDelaySeconds: delay, TimeoutSeconds: timeout, PeriodSeconds: 5, SuccessThreshold: 1, FailureThreshold: failures}
		if overHTTP {
			p.HTTPGet = &corev1.HTTPGetAction{Path: "/api/healthz", Port: intstr.FromInt32(agent)}
		} else {
			p.Exec = &corev1.ExecAction{Command: []string{"bash", "-c", strings.Join(checks, " && ")}}
		}
		return p
	}
	overHTTP, failures := n.atLeast("2.53.0"), int32(10)
	main.LivenessProbe = cmp.Or(main.LivenessProbe, probe(30, 120, overHTTP))
	if n.creator == rayServiceName && !n.isHead() {
		checks, overHTTP, failures = append(checks, rayHealthCheck(10, portNamed(main, rayServePort), "-/healthz")), false, 1
	}
	main.ReadinessProbe = cmp.Or(main.ReadinessProbe, probe(10, failures, overHTTP))
}

func (n rayNode) portParameter(name string, usual int32) int32 {
	if port := parseIndex(n.parameters[name]); port >= 0 {
		return int32(port)
	}
	return usual
}

func rayHealthCheck(seconds int, port, path string) string {
	return fmt.Sprintf("wget --tries 1 -T %d -q -O- http://localhost:%s/%s | grep success", seconds, port, path)
}

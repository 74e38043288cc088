package setup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var sidecarEndlessRule = validation.Rule{
	ID: "sidecar-endless", Severity: validation.Warning, Symptoms: validation.RunsOn | validation.NotReady, Check: validation.EachTemplate(checkEndlessSidecars),
	Summary: "A container never ends, beside one that does, in a pod that must end for the job to complete.",
	Remedy:  "Move it to `initContainers`, with `restartPolicy: Always`.",
}

// servers are the images and programs that run until they are stopped, with dashes for underscores.
var servers = []string{
	"cloud-sql-proxy", "cloudsql-proxy", "gce-proxy", "alloydb-auth-proxy", "pgbouncer", "proxysql",
	"envoy", "proxyv2", "nginx", "haproxy", "oauth2-proxy", "kube-rbac-proxy", "aws-sigv4-proxy",
	"fluent-bit", "fluentd", "aws-for-fluent-bit", "filebeat", "promtail",
	"otelcol", "otelcol-contrib", "opentelemetry-collector", "opentelemetry-collector-contrib", "aws-otel-collector", "jaeger-agent", "aws-xray-daemon",
	"dcgm-exporter", "node-exporter", "statsd-exporter", "pushgateway",
	"redis", "redis-server", "memcached", "postgres", "mysql", "mysqld", "mariadb", "mongo", "mongod", "pause",
}

func checkEndlessSidecars(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	spec := &role.Template.Spec
	if len(spec.Containers) < 2 || !mustEnd(s, role) || ptr.Deref(spec.ShareProcessNamespace, false) || spec.HostPID || stopsSidecars(spec) {
		return nil
	}
	containers := s.ContainersAt(role.Last())[len(spec.InitContainers):]
	main := containers[mainOf(containers)]
	if neverEnds(main) {
		return nil // The pod is meant to stay.
	}
	for _, c := range containers {
		// A liveness probe that looks for a file is an old way to stop a sidecar.
		if probe := c.Template.LivenessProbe; neverEnds(c) && (probe == nil || probe.Exec == nil) {
			errs = append(errs, validation.Remark(c.Path.Field(),
				"%s never ends, so the job never completes; move it to initContainers, with restartPolicy Always", validation.Excerpt(c.Template.Name)))
		}
	}
	return errs
}

// mustEnd says whether the workload completes only once the role's pods have.
func mustEnd(s *validation.Subject, role *workload.Role) bool {
	awaited := !role.Unawaited || slices.ContainsFunc(s.Groups, func(group *workload.Group) bool {
		return slices.Contains(group.After, workload.Dependency{Role: role.Name, Complete: true})
	})
	return role.Total() > 0 && awaited && !role.NeverExits && (role.Job != nil || role == role.Group.Leader()) &&
		cmp.Or(s.CreatedPod(role).Spec.RestartPolicy, corev1.RestartPolicyAlways) != corev1.RestartPolicyAlways
}

// stopsSidecars says whether the pod shows one of the usual ways to tell a proxy to quit.
func stopsSidecars(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool {
		return words.AnyIn(strings.ToLower(podspec.Text(&c)), "quitquitquit", "/quit", "shutdown", "scuttle", "exit_on_eof") ||
			podspec.Sets(&c, "ENVOY_ADMIN_API", "ISTIO_QUIT_API", "CSQL_PROXY_QUITQUITQUIT")
	})
}

// mainOf picks the container that does the work: the first with a GPU, or else the first that is no known server.
func mainOf(containers []*predict.Container) int {
	if i := slices.IndexFunc(containers, func(c *predict.Container) bool { return podspec.GPUs(c.Template) > 0 }); i >= 0 {
		return i
	}
	return max(slices.IndexFunc(containers, func(c *predict.Container) bool { return !serves(c) }), 0)
}

func neverEnds(c *predict.Container) bool {
	return serves(c) || c.Endless()
}

// serves says whether a container runs a known server and nothing else. A script around one may well stop it.
func serves(c *predict.Container) bool {
	spec := c.Template
	if slices.ContainsFunc(slices.Concat(spec.Command, spec.Args), func(arg string) bool { return arg == "--version" || arg == "--help" }) {
		return false
	}
	if len(spec.Command) == 0 {
		image, _, _ := strings.Cut(path.Base(strings.SplitN(spec.Image, "@", 2)[0]), ":")
		// An entry point takes flags, and runs any other first word as a program. An instance's name has colons.
		if len(spec.Args) == 0 || strings.HasPrefix(spec.Args[0], "-") || strings.Count(spec.Args[0], ":") > 1 || strings.HasPrefix(spec.Args[0], "$(") {
			return isServer(image)
		}
	}
	commands := c.Commands()
	if len(commands) != 1 || commands[0].Conditional {
		return false
	}
	switch args := commands[0].Args; args[0].Base() {
	case "mysql", "mariadb", "mongo": // As programs, these are the clients.
		return false
	case "python", "python3":
		return len(args) > 2 && args[1].Text == "-m" && args[2].Text == "http.server"
	default:
		return isServer(args[0].Base())
	}
}

func isServer(name string) bool {
	return slices.Contains(servers, strings.ReplaceAll(name, "_", "-"))
}

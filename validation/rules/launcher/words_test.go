package launcher_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

// commanded takes words that bars part.
func commanded(b build.Builder, line string) build.Builder {
	return b.Container(func(c *corev1.Container) { c.Command = strings.Split(line, "|") })
}

func TestVariablesAndWordsOnEveryKind(t *testing.T) {
	for _, kind := range build.Kinds() {
		// Muster's variables go first, and must not shift the places that are reported.
		b := build.New(kind).Annotate(api.AnnotationFramework, "jax")
		for _, c := range []struct {
			rule, says string
			bad, good  build.Builder
		}{
			{"variable-order", "env[0]: $(AB) stays as text, since it is set further down", withEnv(b, "URL=$(AB)", "AB=1"), withEnv(b, "AB=1", "URL=$(AB)")},
			{"variable-undefined", "command[1]: nothing sets $(DATA)", commanded(b, "run|$(DATA)"), withEnv(commanded(b, "run|$(DATA)"), "DATA=1")},
			{"variable-undefined", `did you mean "OUTPUT"?`, withEnv(b, "OUTPUT=1", "A=$(OUTPT)"), withEnv(b, "OUTPUT=1", "A=$$(OUTPT)")},
			{"variable-undefined", "runs it as a command", commanded(b, "sh|-c|run $(DATA)"), commanded(b, "sh|-c|run $(date) $DATA")},
			{"variable-undefined", "the image's value", withEnv(b, "PATH=$(PATH):/x"), withEnv(b, "PATH=/x")},
			{"variable-unexpanded", "write $(AB)", withEnv(commanded(b, "run|${AB}"), "AB=1"), withEnv(commanded(b, "sh|-c|run ${AB}"), "AB=1")},
			{"variable-unexpanded", "in a script", withEnv(b, "PATH=$PATH:/x"), withEnv(b, "TOKEN=$TOKEN")},
			{"command-one-word", "command[0]", commanded(b, "python t.py"), commanded(b, "python|t.py")},
			{"command-split-script", "command[3]", commanded(b, "sh|-c|python|t.py"), commanded(b, "sh|-c|python t.py")},
		} {
			t.Run(kind+"/"+c.rule, func(t *testing.T) {
				wantOnly(t, c.rule, c.says, c.bad)
				wantNone(t, c.good)
			})
		}
	}
}

func TestVariablesComeInTheControllersOrder(t *testing.T) {
	wantOnly(t, "variable-order", "the controller adds it after", withEnv(pyTorchJob, "URL=tcp://$(MASTER_ADDR)"))
	wantOnly(t, "variable-order", "the controller adds it after", withEnv(jobSet, "RANK=$(JOB_COMPLETION_INDEX)"))
	wantOnly(t, "variable-undefined", "set completionMode to Indexed", commanded(plainJob, "run|$(JOB_COMPLETION_INDEX)"))
	wantNone(t, commanded(pyTorchJob, "run|$(MASTER_ADDR)"))
	wantNone(t, withEnv(lws, "URL=$(LWS_LEADER_ADDRESS)"))
	wantNone(t, withEnv(jobSet.Annotate(api.AnnotationFramework, "torch"), "RANK=$(PET_NODE_RANK)"))
	wantNone(t, commanded(plainJob, "run|$(DATA)").Container(func(c *corev1.Container) { c.EnvFrom = []corev1.EnvFromSource{{}} }))
}

func TestFlagsThatAShellIgnoresAreNotMissing(t *testing.T) {
	wantOnly(t, "command-split-script", "command[3]", commanded(jobSet, "sh|-c|torchrun|--nnodes=2|t.py"))
}

func TestInitContainersAreRead(t *testing.T) {
	wantOnly(t, "command-one-word", "initContainers[0].command[0]", pyTorchJob.Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "fetch", Image: "a", Command: []string{"cp -r /a /b"}}}
	}))
}

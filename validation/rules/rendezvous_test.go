package rules_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestARoleThatMayBeMeantToJoinDrawsAWarning(t *testing.T) {
	const (
		torchrun = `"image":"train","command":["torchrun"]`
		gpus     = `,"resources":{"limits":{"nvidia.com/gpu":1}}`
		job      = `{"name":%q,"template":{"spec":{"completionMode":%q,"completions":1,"template":{"spec":{"containers":[{"name":"c",%s}]}}}}}`
	)
	for name, test := range map[string]struct{ first, mode, second, says string }{
		"one world":                  {torchrun, "Indexed", torchrun, ""},
		"a helper":                   {torchrun, "Indexed", `"image":"redis"`, ""},
		"a helper beside GPUs":       {`"image":"train"` + gpus, "Indexed", `"image":"train"`, ""},
		"GPUs beside torchrun":       {torchrun, "Indexed", `"image":"other"` + gpus, `meets apart from "a"`},
		"told to stand alone":        {torchrun, "Indexed", `"image":"other","env":[{"name":"PET_NNODES","value":"1"}]` + gpus, ""},
		"the image of torchrun":      {`"image":"train"`, "Indexed", torchrun, `meets apart from "b"`},
		"two images and no commands": {`"image":"one"`, "Indexed", `"image":"two"`, `meets apart from "a"`},
		"a leader without a name":    {torchrun, "NonIndexed", torchrun, "make it Indexed"},
	} {
		jobs := "[" + fmt.Sprintf(job, "a", test.mode, test.first) + "," + fmt.Sprintf(job, "b", "Indexed", test.second) + "]"
		b := build.New("JobSet").Set("spec.replicatedJobs", jobs).Annotate(api.AnnotationFramework, "torch")
		t.Run(name, func(t *testing.T) { expectSaid(t, b, "rendezvous", test.says) })
	}
}

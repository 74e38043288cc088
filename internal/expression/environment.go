package expression

import (
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// libraryMinor is the Kubernetes release whose CEL libraries an expression has, whatever the cluster's is.
const libraryMinor = 34

// environments holds one for each value of forEach.
type environments struct {
	schema  *schema
	forEach map[v1alpha1.Scope]*cel.Env
}

var loadEnvironments = sync.OnceValues(func() (*environments, error) {
	env := environment.MustBaseEnvSet(version.MajorMinor(1, libraryMinor)).NewExpressionsEnv()
	all := &environments{schema: newSchema(env.CELTypeProvider(), env.CELTypeAdapter()), forEach: map[v1alpha1.Scope]*cel.Env{}}
	options := append(quantityFunctions(), cel.CustomTypeProvider(all.schema), cel.CustomTypeAdapter(all.schema))
	// Each has the variables of the one before it.
	for _, variable := range [][2]string{{workloadVariable, "Workload"}, {roleVariable, "Role"}, {containerVariable, "Container"}} {
		var err error
		if env, err = env.Extend(append(options, cel.Variable(variable[0], cel.ObjectType(variable[1])))...); err != nil {
			return nil, fmt.Errorf("set up CEL: %w", err)
		}
		all.forEach[v1alpha1.Scope(variable[0])], options = env, nil
	}
	return all, nil
})

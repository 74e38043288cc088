package operations

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

func extraKind(group, kind, resource string) string {
	return fmt.Sprintf(`--set-json=extraKinds=[{"group":%q,"version":"v1","kind":%q,"resource":%q,"roles":[{"name":"worker","template":"spec.template","replicas":"spec.replicas"}]}]`,
		group, kind, resource)
}

func TestTheChartRefusesAKindThatCannotBe(t *testing.T) {
	t.Parallel()
	for flag, says := range map[string]string{
		extraKind("batch", "Job", "jobs"):  "jobs.batch is built in",
		extraKind("", "Secret", "secrets"): "group",
		extraKind("apps", "All", "*"):      "resource",
	} {
		if result := template(flag).Run(t); result.ExitCode == 0 || !strings.Contains(result.Stderr, says) {
			t.Errorf("%s: %s", flag, result)
		}
	}
}

func TestAnExtraKindReachesTheReplicas(t *testing.T) {
	cluster.FullOnly(t)
	install(t, extraKind("apps", "StatefulSet", "statefulsets"))
	namespace := servedNamespace(t)
	cluster.WaitFor(t, "a StatefulSet is planned", func(context.Context) error {
		if c.Create(t, namespace, statefulSet("database", "app"), cluster.DryRun).Must(t).GetAnnotations()[api.AnnotationPlan] == "" {
			return errors.New("a dry run has no plan")
		}
		return nil
	})
	wantRights(t, namespace, map[string]bool{"watch statefulsets.apps": true, "patch statefulsets.apps": false})
}

package cluster

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

// online keeps a rule silent offline.
func online(check func(*validation.Subject) field.ErrorList) func(*validation.Subject) field.ErrorList {
	return func(s *validation.Subject) field.ErrorList {
		if s.Cluster == nil {
			return nil
		}
		return check(s)
	}
}

// onThisCluster also keeps it silent about pods that will run elsewhere.
func onThisCluster(check func(*validation.Subject) field.ErrorList) func(*validation.Subject) field.ErrorList {
	return online(func(s *validation.Subject) field.ErrorList {
		if predict.RunsElsewhere(s.Model()) {
			return nil
		}
		return check(s)
	})
}

// onNodes also keeps it silent without nodes to judge by.
func onNodes(check func(*validation.Subject, *fit.Result) field.ErrorList) func(*validation.Subject) field.ErrorList {
	return onThisCluster(func(s *validation.Subject) field.ErrorList {
		if s.Cluster.Nodes() == nil || s.Fit().Nodes == nil {
			return nil
		}
		return check(s, s.Fit())
	})
}

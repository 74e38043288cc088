// The tests read only the CRD and the examples of this module. Nothing imports it, so "go mod tidy" would drop it.
// After a change, run "go mod download MODULE@VERSION" and put its two sums into go.sum.
module github.com/muster-dev/muster/e2e/tools/spark

go 1.26.0

require github.com/kubeflow/spark-operator/v2 v2.6.1

// The tests read only the CRDs of these modules. Nothing imports them, so "go mod tidy" would drop them.
// After a change, run "go mod download MODULE@VERSION" and put its two sums into go.sum.
module github.com/muster-dev/muster/e2e/tools/crds

go 1.26.0

require (
	github.com/kai-scheduler/KAI-scheduler v0.19.0
	volcano.sh/volcano v1.14.1
)

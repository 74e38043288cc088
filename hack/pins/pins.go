//go:build pins

// Package pins keeps Kubernetes' staging modules in go.mod, and is never built.
//
// k8s.io/kubernetes requires each of them at v0.0.0, a version that does not exist. Muster has no
// replace line, so that "go install" works, and must name a real version of each instead. Without
// an import, "go mod tidy" drops the unused ones again, and "go list -m all" fails.
package pins

import (
	_ "k8s.io/cloud-provider/api"
	_ "k8s.io/cluster-bootstrap/token/api"
	_ "k8s.io/cri-api"
	_ "k8s.io/cri-client/pkg/util"
	_ "k8s.io/cri-streaming"
	_ "k8s.io/csi-translation-lib/plugins"
	_ "k8s.io/dynamic-resource-allocation"
	_ "k8s.io/endpointslice/util"
	_ "k8s.io/externaljwt/apis/v1"
	_ "k8s.io/kms"
	_ "k8s.io/kube-aggregator/pkg/apis/apiregistration"
	_ "k8s.io/kube-controller-manager"
	_ "k8s.io/kube-proxy"
	_ "k8s.io/kube-scheduler"
	_ "k8s.io/kubectl"
	_ "k8s.io/metrics"
	_ "k8s.io/mount-utils"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
	_ "k8s.io/streaming"
)

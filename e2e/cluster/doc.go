// Package cluster runs a real Kubernetes control plane, the upstream controllers and Muster as
// local processes. KWOK stands in for the kubelets, so pods are scheduled and become Ready, but no
// container runs. Everything listens on free loopback ports, so several clusters can run at once.
//
// A test package starts one cluster, with only the components it needs, and each test takes a
// namespace of its own:
//
//	var c = cluster.New(cluster.Options{
//		Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet},
//		Backend:    cluster.ChosenBackend(), // Or always the same, such as cluster.Volcano.
//		Nodes:      []cluster.Node{{Name: "node-0"}},
//	})
//
//	func TestMain(m *testing.M) { os.Exit(c.Run(m)) }
//
//	func TestPodsStart(t *testing.T) {
//		t.Parallel()
//		ns := c.Namespace(t) // Enabled. PlainNamespace is not, until Enable.
//
//		answer := c.Create(t, ns, manifest) // Or Apply. Add cluster.DryRun to store nothing.
//		if answer.Err != nil {
//			t.Fatal(answer.Err, answer.Warnings)
//		}
//		pods := c.WaitForReadyPods(t, ns, 4)
//		c.FailPod(t, &pods[0])
//
//		cluster.WaitFor(t, "the JobSet has failed", func(ctx context.Context) error {
//			return ... // nil when it holds, and otherwise the state that was seen
//		})
//		out := c.Kubectl("get", "pods", "-n", ns).Must(t)
//	}
//
// Run such tests with -count=1: Go's test cache cannot see that Muster's binary has changed.
//
// Muster is installed from deploy/manifests, unchanged, and runs under its own service account.
// The API server reaches it through its Service, as in a real cluster; see [Cluster.Route].
//
// Pods stay Running and Ready until a test calls [Cluster.SucceedPod] or [Cluster.FailPod]. A pod
// with the annotation [ManualStatus] is bound and no more: its status is left to the test.
package cluster

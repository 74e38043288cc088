package operations

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const serviceHost = "muster." + home + ".svc"

// A replica is the process of one pod.
type replica struct {
	*cluster.Process
	pod                      *corev1.Pod
	webhook, health, metrics netip.AddrPort

	ready     atomic.Bool
	terminate func()
	withdraw  func()
}

// startReplica runs the pod's arguments under its service account. The flags that it adds stand in
// for the pod's own network and for the account's mounted files.
func startReplica(ctx context.Context, binary string, pod *corev1.Pod) (*replica, error) {
	kubeconfig, err := c.ServiceAccountKubeconfig(ctx, pod.Namespace, pod.Spec.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	args, err := mountVolumes(ctx, pod)
	if err != nil {
		return nil, err
	}
	r := &replica{pod: pod, webhook: cluster.FreeAddress(), health: cluster.FreeAddress(), metrics: cluster.FreeAddress(), withdraw: func() {}}
	r.terminate = sync.OnceFunc(func() { r.Signal(syscall.SIGTERM) })
	r.Process, err = c.StartProcess(pod.Name, binary, append(args,
		"--kubeconfig="+kubeconfig, "--namespace="+pod.Namespace,
		"--webhook-address="+r.webhook.String(), "--health-address="+r.health.String(), "--metrics-address="+r.metrics.String()))
	return r, err
}

// mountVolumes writes out the pod's Secret and ConfigMap volumes, and returns its arguments with their new paths.
func mountVolumes(ctx context.Context, pod *corev1.Pod) ([]string, error) {
	container := pod.Spec.Containers[0]
	args := slices.Clone(container.Args)
	for _, mount := range container.VolumeMounts {
		volume := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		files, err := filesOf(ctx, pod.Namespace, volume)
		if err == nil {
			err = writeVolume(pod, files)
		}
		if err != nil {
			return nil, err
		}
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], mount.MountPath, scratch(pod.Name))
		}
	}
	return args, nil
}

func filesOf(ctx context.Context, namespace string, volume corev1.Volume) (map[string][]byte, error) {
	if volume.Secret != nil {
		var secret corev1.Secret
		err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: volume.Secret.SecretName}, &secret)
		return secret.Data, err
	}
	var configMap corev1.ConfigMap
	if volume.ConfigMap != nil {
		if err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: volume.ConfigMap.Name}, &configMap); err != nil {
			return nil, err
		}
	}
	files := map[string][]byte{}
	for name, text := range configMap.Data {
		files[name] = []byte(text)
	}
	return files, nil
}

func writeVolume(pod *corev1.Pod, files map[string][]byte) error {
	if err := os.MkdirAll(scratch(pod.Name), 0o700); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(scratch(pod.Name), name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (r *replica) probe(ctx context.Context) {
	_, err := get(ctx, r.health, r.pod.Spec.Containers[0].ReadinessProbe.HTTPGet.Path)
	switch ready := err == nil; {
	case ready && !r.ready.Load():
		r.withdraw = c.Route(muster, r.webhook)
	case !ready:
		r.withdraw()
	}
	r.ready.Store(err == nil)
}

func (r *replica) report(ctx context.Context, pod *corev1.Pod) error {
	status := corev1.ConditionFalse
	if r.ready.Load() {
		status = corev1.ConditionTrue
	}
	pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: status}}
	return c.Client.Status().Update(ctx, pod)
}

func (r *replica) exited() bool {
	select {
	case <-r.Exited():
		return true
	default:
		return false
	}
}

// certificate makes a new TLS connection, as an API server with this caBundle would.
func (r *replica) certificate(ctx context.Context, bundle []byte) (*x509.Certificate, error) {
	roots, err := certutil.NewPoolFromBytes(bundle)
	if err != nil {
		return nil, err
	}
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: serviceHost}}
	connection, err := dialer.DialContext(ctx, "tcp", r.webhook.String())
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	return connection.(*tls.Conn).ConnectionState().PeerCertificates[0], nil
}

func (r *replica) awaitLog(t *testing.T, text string) {
	t.Helper()
	cluster.WaitFor(t, "the log says "+text, func(context.Context) error {
		if log := r.Log(); !strings.Contains(log, text) {
			return fmt.Errorf("it says:\n%s", log)
		}
		return nil
	})
}

func get(ctx context.Context, address netip.AddrPort, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address.String()+path, http.NoBody)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answers %s: %s", path, response.Status, body)
	}
	return string(body), err
}

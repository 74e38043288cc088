package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/netip"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/muster-dev/muster/e2e/tools"
)

// APIServerIP is the address of the Service "kubernetes".
var APIServerIP = netip.MustParseAddr("10.96.0.1")

func (c *Cluster) startControlPlane(ctx context.Context) (err error) {
	etcd, err := c.startEtcd(ctx)
	if err != nil {
		return err
	}
	if c.certificate, err = newCertificate(c.dir.root); err != nil {
		return err
	}
	address := FreeAddress()
	if err := c.connect(&rest.Config{
		Host:            "https://" + address.String(),
		BearerToken:     rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{CAData: c.certificate.cert},
	}); err != nil {
		return err
	}
	tokens, err := c.dir.write("tokens.csv", []byte(c.Config.BearerToken+",admin,admin,system:masters\n"))
	if err != nil {
		return err
	}
	if c.services, err = startServiceProxy(c.dir.path("services.sock"), c.Client); err != nil {
		return err
	}
	egress, err := c.dir.write("egress.yaml", c.services.egressConfiguration())
	if err != nil {
		return err
	}
	return c.startAPIServer(ctx, append([]string{
		"--etcd-servers=" + etcd,
		"--bind-address=" + loopback.String(),
		fmt.Sprint("--secure-port=", address.Port()),
		"--tls-cert-file=" + c.certificate.certFile,
		"--tls-private-key-file=" + c.certificate.keyFile,
		"--token-auth-file=" + tokens,
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + c.certificate.keyFile,
		"--service-account-signing-key-file=" + c.certificate.keyFile,
		"--service-cluster-ip-range=10.96.0.0/16",
		"--egress-selector-config-file=" + egress,
		"--allow-privileged",
		// Loopback may not be the endpoint of the "kubernetes" Service. A real node has a tunnel in its place.
		"--advertise-address=" + loopback.String(),
		"--endpoint-reconciler-type=none",
		// No node lifecycle controller runs to lift the not-ready taint, so nodes need no heartbeat.
		"--disable-admission-plugins=TaintNodesByCondition",
	}, c.options.APIServerFlags...))
}

func (c *Cluster) startEtcd(ctx context.Context) (url string, err error) {
	url, peer := "http://"+FreeAddress().String(), "http://"+FreeAddress().String()
	etcd, err := c.startTool(ctx, "etcd", tools.Etcd, []string{
		"--data-dir=" + c.dir.path("etcd"),
		"--listen-client-urls=" + url,
		"--advertise-client-urls=" + url,
		"--listen-peer-urls=" + peer,
		"--initial-advertise-peer-urls=" + peer,
		"--initial-cluster=default=" + peer,
		"--unsafe-no-fsync",
		"--log-level=error",
	})
	if err != nil {
		return "", err
	}
	return url, etcd.await(ctx, answersOK(url+"/health"))
}

func (c *Cluster) startAPIServer(ctx context.Context, args []string) (err error) {
	if c.apiServer, err = c.startTool(ctx, "kube-apiserver", tools.APIServer, args); err != nil {
		return err
	}
	return c.apiServer.await(ctx, func(ctx context.Context) error {
		return c.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
	})
}

// StopAPIServer kills the API server. etcd keeps its data.
func (c *Cluster) StopAPIServer() { c.apiServer.Kill() }

// RestartAPIServer kills the API server if it runs, and returns when a new one is ready at the
// same address. mpi-operator may exit over that, and nothing restarts it.
func (c *Cluster) RestartAPIServer(t testing.TB) {
	t.Helper()
	c.StopAPIServer()
	must(t, c.startAPIServer(contextOf(t), c.apiServer.cmd.Args[1:]))
}

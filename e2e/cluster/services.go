package cluster

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Route makes a local process an endpoint of a Service, until remove is called. The API server's
// new connections to the Service go to each endpoint in turn. As with kube-proxy, a connection
// that is open stays open when its endpoint is removed.
//
// So webhook configurations work as they are shipped, and certificates need only the Service's name.
func (c *Cluster) Route(service types.NamespacedName, endpoint netip.AddrPort) (remove func()) {
	p := c.services
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endpoints[service] = append(p.endpoints[service], endpoint)
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.endpoints[service] = slices.DeleteFunc(p.endpoints[service], func(e netip.AddrPort) bool { return e == endpoint })
	})
}

// Dialer connects to an address.
type Dialer func(context.Context, netip.AddrPort) (net.Conn, error)

// RouteNetwork has the API server reach a real node's kubelet and pods through dial.
func (c *Cluster) RouteNetwork(network netip.Prefix, dial Dialer) {
	p := c.services
	p.mu.Lock()
	defer p.mu.Unlock()
	p.network, p.dialNetwork = network, dial
}

// serviceProxy stands in for kube-proxy. The API server sends it an HTTP CONNECT for each
// connection to a cluster IP, and it dials nothing but the endpoints given to Route, and the network given to RouteNetwork.
type serviceProxy struct {
	services client.Reader
	socket   string
	server   *http.Server

	mu        sync.Mutex
	endpoints map[types.NamespacedName][]netip.AddrPort
	turn      int

	network     netip.Prefix
	dialNetwork Dialer
}

func startServiceProxy(socket string, services client.Reader) (*serviceProxy, error) {
	p := &serviceProxy{services: services, socket: socket, endpoints: map[types.NamespacedName][]netip.AddrPort{}}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go p.server.Serve(listener) //nolint:errcheck // It returns when it is closed.
	return p, nil
}

func (p *serviceProxy) close() { _ = p.server.Close() }

func (p *serviceProxy) egressConfiguration() []byte {
	return fmt.Appendf(nil, `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection:
    proxyProtocol: HTTPConnect
    transport:
      uds: {udsName: %q}
`, p.socket)
}

func (p *serviceProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	backend, err := p.dial(r.Context(), r.URL.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer backend.Close()
	caller, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer caller.Close()
	if _, err := io.WriteString(caller, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	// Whichever side hangs up, an error or not, ends the tunnel.
	go func() {
		_, _ = io.Copy(backend, caller)
		_ = backend.Close()
	}()
	_, _ = io.Copy(caller, backend)
}

func (p *serviceProxy) dial(ctx context.Context, hostPort string) (net.Conn, error) {
	address, err := netip.ParseAddrPort(hostPort)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	network, dial := p.network, p.dialNetwork
	p.mu.Unlock()
	if network.Contains(address.Addr()) {
		return dial(ctx, address)
	}
	return p.dialService(ctx, address.Addr().String())
}

func (p *serviceProxy) dialService(ctx context.Context, clusterIP string) (net.Conn, error) {
	var services corev1.ServiceList
	if err := p.services.List(ctx, &services); err != nil {
		return nil, err
	}
	for _, service := range services.Items {
		if service.Spec.ClusterIP != clusterIP {
			continue
		}
		if endpoint, ok := p.next(client.ObjectKeyFromObject(&service)); ok {
			return new(net.Dialer).DialContext(ctx, "tcp", endpoint.String())
		}
	}
	return nil, fmt.Errorf("no endpoint serves %s", clusterIP)
}

func (p *serviceProxy) next(service types.NamespacedName) (netip.AddrPort, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	endpoints := p.endpoints[service]
	if len(endpoints) == 0 {
		return netip.AddrPort{}, false
	}
	p.turn++
	return endpoints[p.turn%len(endpoints)], true
}

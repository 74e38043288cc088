package stress

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

// hangUpWithin is past the 30 seconds that an API server waits at most, with room for a busy machine.
const hangUpWithin = time.Minute

func head(length int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: muster\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", review.ValidateWorkloads, length)
}

// A staller starts a request that it never finishes.
type staller struct {
	name  string
	noTLS bool
	sends string
	// trickles has it go on with a byte a second.
	trickles bool
}

var stallers = []staller{
	{name: "no handshake", noTLS: true},
	{name: "no request"},
	{name: "half a header", sends: head(1000)[:40]},
	{name: "half a small body", sends: head(1000) + `{"kind":`},
	{name: "half a large body", sends: head(3*usage.MiB) + `{"kind":`},
	{name: "a trickle", sends: head(3 * usage.MiB), trickles: true},
}

func (s staller) connect(t *testing.T, endpoint *review.Endpoint) net.Conn {
	t.Helper()
	connection := must(new(net.Dialer).DialContext(t.Context(), "tcp", endpoint.Address.String()))(t)
	t.Cleanup(func() { _ = connection.Close() })
	if s.noTLS {
		return connection
	}
	secured := tls.Client(connection, endpoint.TLS)
	must(io.WriteString(secured, s.sends))(t) // The first write shakes hands, even if it is empty.
	if s.trickles {
		go func() {
			for usage.Sleep(t.Context(), time.Second) == nil {
				if _, err := io.WriteString(secured, " "); err != nil {
					return
				}
			}
		}()
	}
	return secured
}

func TestStalledClientsCannotHoldTheServer(t *testing.T) {
	endpoint := muster(t)
	r, ns := recorder(t)
	questions := ordinaryQuestions(t, endpoint, r, ns)
	guard(t)

	stalled := map[net.Conn]string{}
	for i := range sized(10*len(stallers), manyClients) {
		s := stallers[i%len(stallers)]
		stalled[s.connect(t, endpoint)] = s.name
	}
	start := time.Now()
	endpoint.Close() // So that a new connection has to get in as well.
	for _, q := range questions {
		if err := q.ask(t.Context(), endpoint); err != nil {
			t.Fatal(err)
		}
	}
	if !full {
		return
	}
	t.Logf("%d reviews answered in %v, beside %d stalled clients", len(questions), time.Since(start), len(stalled))

	var readers sync.WaitGroup
	var held sync.Map
	for connection, name := range stalled {
		readers.Go(func() {
			_ = connection.SetReadDeadline(start.Add(hangUpWithin))
			if _, err := io.Copy(io.Discard, connection); errors.Is(err, os.ErrDeadlineExceeded) {
				held.Store(name, true)
			}
		})
	}
	readers.Wait()
	t.Logf("the last connection ended after %v", time.Since(start))
	for name := range held.Range {
		t.Errorf("a client with %s was still connected after %v", name, hangUpWithin)
	}
}

// A client that sends reviews and reads no answer fills the connection's buffers, and then blocks
// the server's writes.
func TestClientThatNeverReadsIsDropped(t *testing.T) {
	if !full {
		t.Skip("waits for a deadline; set MUSTER_TEST_STRESS=1")
	}
	endpoint := muster(t)
	r, ns := recorder(t)
	refused := ordinaryQuestions(t, endpoint, r, ns)[2]
	guard(t)

	connection := staller{}.connect(t, endpoint)
	request := append([]byte(head(len(refused.body))), refused.body...)
	for range 200_000 {
		_ = connection.SetWriteDeadline(time.Now().Add(hangUpWithin))
		if _, err := connection.Write(request); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("the connection was still open %v after it had filled up", hangUpWithin)
		} else if err != nil {
			return
		}
	}
	t.Fatal("the connection never filled up")
}

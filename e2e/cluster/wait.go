package cluster

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// patience is long enough for a machine that is busy with other work. It costs time only when a
// test fails.
const patience = 2 * time.Minute

// Poll calls check until it returns nil. At the deadline it returns the last error, which should
// describe the state that check saw.
func Poll(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var last error
	delay := wait.Backoff{Duration: 25 * time.Millisecond, Factor: 1.3, Steps: 20, Cap: 500 * time.Millisecond}.DelayFunc()
	err := delay.Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		if last == nil || ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("gave up waiting until %s (%w); last seen: %w", what, context.Cause(ctx), last)
	}
	return nil
}

// WaitFor is [Poll] for tests: it fails the test with the last state seen.
func WaitFor(t testing.TB, what string, check func(context.Context) error) {
	t.Helper()
	must(t, Poll(contextOf(t), what, check))
}

// WaitUntilGone waits until the object no longer exists.
func (c *Cluster) WaitUntilGone(t testing.TB, object client.Object) {
	t.Helper()
	WaitFor(t, object.GetName()+" is gone", func(ctx context.Context) error {
		err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
		if err == nil {
			return fmt.Errorf("it exists, with the finalizers %v", object.GetFinalizers())
		}
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
}

// answersOK is a check that holds when a GET of the URL succeeds.
func answersOK(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s answers %s", url, response.Status)
		}
		return nil
	}
}

// contextOf returns a context that still works in a test's clean-up, where t.Context has ended.
func contextOf(t testing.TB) context.Context { return context.WithoutCancel(t.Context()) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

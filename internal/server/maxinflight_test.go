package server

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeReviewsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		handler := newMaxInFlight().limit(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/slow" {
				<-finish
			}
		}))
		send := func(path string, size int64) int {
			request, response := httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, http.NoBody), httptest.NewRecorder()
			request.ContentLength = size
			handler.ServeHTTP(response, request)
			return response.Code
		}
		for range 4 {
			go send("/slow", largeReviewBudget/4)
		}
		synctest.Wait()

		for size, want := range map[int64]int{smallReview: http.StatusOK, smallReview + 1: http.StatusTooManyRequests, -1: http.StatusTooManyRequests} {
			if got := send("/", size); got != want {
				t.Errorf("%d bytes while the budget is spent: got %d, want %d", size, got, want)
			}
		}
		start := time.Now()
		if send("/?timeout=5s", smallReview+1); time.Since(start) != 2*time.Second {
			t.Errorf("a caller that waits 5s was turned away after %s, want 2s", time.Since(start))
		}
		time.AfterFunc(time.Second, func() { close(finish) })
		if got := send("/", 2*largeReviewBudget); got != http.StatusOK {
			t.Errorf("a review that waited for its turn got %d", got)
		}
	})
}

// A deadlineRecorder notes the read deadline that is in force.
type deadlineRecorder struct {
	http.ResponseWriter
	deadline time.Time
}

func (r *deadlineRecorder) SetReadDeadline(deadline time.Time) error {
	r.deadline = deadline
	return nil
}

// A stalledBody notes how long its first read may take, and then fails as that read would.
type stalledBody struct {
	response *deadlineRecorder
	allowed  time.Duration
}

func (b *stalledBody) Read([]byte) (int, error) {
	b.allowed = cmp.Or(b.allowed, time.Until(b.response.deadline))
	return 0, os.ErrDeadlineExceeded
}

func TestEveryBodyHasADeadline(t *testing.T) {
	l := newListener("127.0.0.1", 1, false, nil, nil)
	l.Register("/hook", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	for _, tc := range []struct {
		path string
		size int64
		// first is the deadline of the handler's first read, and zero if it reads nothing.
		first time.Duration
		code  int
	}{
		{"/hook", 1, maxWebhookTimeout, http.StatusOK},
		{"/hook?timeout=5s", smallReview + 1, 2 * time.Second, http.StatusTooManyRequests},
		{"/unknown", 1, 0, http.StatusNotFound},
	} {
		synctest.Test(t, func(t *testing.T) {
			answer := httptest.NewRecorder()
			body := &stalledBody{response: &deadlineRecorder{ResponseWriter: answer}}
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, tc.path, body)
			request.ContentLength = tc.size
			l.WebhookMux().ServeHTTP(body.response, request)
			if last := time.Until(body.response.deadline); body.allowed != tc.first || last != maxWebhookTimeout || answer.Code != tc.code {
				t.Errorf("%d bytes to %s may take %s, then %s, and get %d; want %+v", tc.size, tc.path, body.allowed, last, answer.Code, tc)
			}
		})
	}
}

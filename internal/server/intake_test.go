package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeReviewsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		handler := newIntake().limit(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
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
		time.AfterFunc(time.Second, func() { close(finish) })
		if got := send("/", 2*largeReviewBudget); got != http.StatusOK {
			t.Errorf("a review that waited for its turn got %d", got)
		}
	})
}

// A deadlineRecorder notes the last read deadline that was set.
type deadlineRecorder struct {
	http.ResponseWriter
	deadline time.Time
}

func (r *deadlineRecorder) SetReadDeadline(deadline time.Time) error {
	r.deadline = deadline
	return nil
}

func TestEveryBodyHasADeadline(t *testing.T) {
	l := newListener("127.0.0.1", 1, false, nil)
	l.Register("/hook", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	for _, tc := range []struct {
		path string
		size int64
		want time.Duration
	}{
		{"/hook", 1, maxWebhookTimeout},
		{"/hook", smallReview + 1, largeReviewPatience},
		{"/unknown", 1, maxWebhookTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			request, response := httptest.NewRequestWithContext(t.Context(), http.MethodPost, tc.path, http.NoBody), &deadlineRecorder{ResponseWriter: httptest.NewRecorder()}
			request.ContentLength = tc.size
			l.WebhookMux().ServeHTTP(response, request)
			if got := time.Until(response.deadline); got != tc.want {
				t.Errorf("%d bytes to %s may take %s, want %s", tc.size, tc.path, got, tc.want)
			}
		})
	}
}

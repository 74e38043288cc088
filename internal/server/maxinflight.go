package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxWebhookTimeout is the longest that an API server can be told to wait for an answer.
	maxWebhookTimeout = 30 * time.Second
	// usualWebhookTimeout is what it waits if it is told nothing.
	usualWebhookTimeout = 10 * time.Second

	// smallReview covers ordinary pods and workloads, which never wait.
	smallReview = 64 << 10
	// largestReview is where the routes stop reading.
	largestReview = 7 << 20
	// largeReviewBudget is the size of all larger reviews in progress. Each takes many times its size in memory.
	largeReviewBudget = 16 << 20
)

// withDeadlines bounds the time that a request can hold a connection.
func withDeadlines(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// These fail only on a connection that is closed already.
		control, deadline := http.NewResponseController(w), time.Now().Add(maxWebhookTimeout)
		_ = control.SetReadDeadline(deadline)
		_ = control.SetWriteDeadline(deadline.Add(time.Second))

		// controller-runtime cancels open requests when it stops, and then waits for them.
		ctx, cancel := context.WithDeadline(context.WithoutCancel(r.Context()), deadline)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// maxInFlight bounds the memory that a burst of large reviews can take.
type maxInFlight struct {
	budget *semaphore.Weighted
}

func newMaxInFlight() maxInFlight {
	return maxInFlight{budget: semaphore.NewWeighted(largeReviewBudget)}
}

func (m maxInFlight) limit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size := r.ContentLength
		if size < 0 || size > largestReview {
			size = largestReview
		}
		if size <= smallReview {
			next.ServeHTTP(w, r)
		} else if !m.serveInTurn(next, w, r, size) {
			_, _ = io.CopyN(io.Discard, r.Body, largestReview) // Or the sender sees a broken pipe, and no answer.
			w.Header().Set("Retry-After", "1")                 // The API server then tries again by itself.
			http.Error(w, "Muster is busy with other large admission reviews; try again", http.StatusTooManyRequests)
		}
	})
}

// serveInTurn reports false, and writes nothing, if the review's turn does not come in time or it is too slow to arrive.
func (m maxInFlight) serveInTurn(next http.Handler, w http.ResponseWriter, r *http.Request, size int64) bool {
	patience := patienceOf(r)
	waiting, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	if m.budget.Acquire(waiting, size) != nil {
		return false
	}
	defer m.budget.Release(size)

	control, body := http.NewResponseController(w), bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_ = control.SetReadDeadline(time.Now().Add(patience))
	_, err := body.ReadFrom(io.LimitReader(r.Body, size))
	overall, _ := r.Context().Deadline()
	_ = control.SetReadDeadline(overall)
	if err != nil {
		return false
	}
	r.Body = io.NopCloser(io.MultiReader(body, r.Body))
	next.ServeHTTP(w, r)
	return true
}

// patienceOf returns how long a large review may wait for its turn, and then take to arrive. The API server
// states one timeout for the call and its retries, so a 429 has to come well before that.
func patienceOf(r *http.Request) time.Duration {
	timeout, err := time.ParseDuration(r.URL.Query().Get("timeout"))
	if err != nil || timeout <= 0 {
		timeout = usualWebhookTimeout
	}
	return min(timeout, maxWebhookTimeout) * 2 / 5
}

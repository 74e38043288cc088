package server

import (
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxWebhookTimeout is the longest that an API server can be told to wait for an answer.
	maxWebhookTimeout = 30 * time.Second

	// smallReview covers ordinary pods and workloads, which never wait.
	smallReview = 64 << 10
	// largestReview is where controller-runtime stops reading.
	largestReview = 7 << 20
	// largeReviewBudget is the size of all larger reviews in progress. Each takes many times its size in memory.
	largeReviewBudget = 16 << 20
	// largeReviewPatience is how long one may wait for its turn, and then take to arrive.
	largeReviewPatience = 5 * time.Second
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

// An intake bounds the memory that a burst of large reviews can take.
type intake struct {
	budget *semaphore.Weighted
}

func newIntake() intake {
	return intake{budget: semaphore.NewWeighted(largeReviewBudget)}
}

func (in intake) limit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size := r.ContentLength
		if size < 0 || size > largestReview {
			size = largestReview
		}
		if size > smallReview {
			if !in.await(r.Context(), size) {
				_, _ = io.CopyN(io.Discard, r.Body, largestReview) // Or the sender sees a broken pipe, and no answer.
				w.Header().Set("Retry-After", "1")                 // The API server then tries again by itself.
				http.Error(w, "Muster is busy with other large admission reviews; try again", http.StatusTooManyRequests)
				return
			}
			defer in.budget.Release(size)
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(largeReviewPatience))
		}
		next.ServeHTTP(w, r)
	})
}

func (in intake) await(ctx context.Context, size int64) bool {
	ctx, cancel := context.WithTimeout(ctx, largeReviewPatience)
	defer cancel()
	return in.budget.Acquire(ctx, size) == nil
}

package reconciler

import (
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// A pass reads all of a workload's pods, so changes gather for a time that grows with their number.
// The share of a core that one workload takes then has a bound, however fast its pods change.
const (
	shortestDelay = 10 * time.Millisecond
	delayPerPod   = 100 * time.Microsecond
)

// memory saves API calls from one pass over a workload to the next. Nothing depends on it.
type memory struct {
	links map[metav1.OwnerReference]*link
	// written holds the writes that the cache does not show yet.
	written map[objectID]write
	// released holds the pods that the cache shows as gated, and that no longer are.
	released sets.Set[types.UID]
}

// write is one write to an object that was at some version before.
type write struct {
	before string
	at     time.Time
}

// memories holds a memory for each workload that has something going on.
type memories struct {
	mu    sync.Mutex
	byKey map[key]remembered
}

type remembered struct {
	*memory
	pods int
}

// recall returns a workload's memory. The queue hands a workload to one worker at a time.
func (m *memories) recall(k key) *memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.byKey[k].memory; known != nil {
		return known
	}
	return &memory{links: map[metav1.OwnerReference]*link{}, written: map[objectID]write{}, released: sets.New[types.UID]()}
}

func (m *memories) keep(k key, known *memory, pods int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if pods == 0 && len(known.written) == 0 {
		delete(m.byKey, k)
	} else {
		m.byKey[k] = remembered{known, pods}
	}
}

func (m *memories) delay(k key) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return shortestDelay + time.Duration(m.byKey[k].pods)*delayPerPod
}

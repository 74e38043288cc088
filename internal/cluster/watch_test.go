package cluster

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

var (
	errAbsent    = apierrors.NewNotFound(schema.GroupResource{}, "")
	errForbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no rights"))
)

// nodeServer serves cloudNode(0) and onward, in pages.
type nodeServer struct {
	sync.Mutex
	nodes   int
	err     error
	lists   int
	watcher *watch.RaceFreeFakeWatcher
	// watchedFrom is the resource version of the last watch.
	watchedFrom string
}

func (s *nodeServer) List(_ context.Context, options metav1.ListOptions) (*corev1.NodeList, error) {
	s.Lock()
	defer s.Unlock()
	s.lists++
	page := &corev1.NodeList{ListMeta: metav1.ListMeta{ResourceVersion: "7"}}
	next, _ := strconv.Atoi(options.Continue)
	for ; next < s.nodes && len(page.Items) < int(options.Limit); next++ {
		page.Items = append(page.Items, *cloudNode(next))
	}
	if next < s.nodes {
		page.Continue = strconv.Itoa(next)
	}
	return page, s.err
}

func (s *nodeServer) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	s.Lock()
	defer s.Unlock()
	s.watcher, s.watchedFrom = watch.NewRaceFreeFake(), options.ResourceVersion
	return s.watcher, nil
}

// after makes a change, and lets a minute pass on the test's own clock.
func (s *nodeServer) after(change func()) {
	s.Lock()
	change()
	s.Unlock()
	time.Sleep(time.Minute)
	synctest.Wait()
}

// clusterOn has the server's nodes. Its other lists are not served.
func clusterOn(server *nodeServer) *store {
	absent := listWatch(&nodeServer{err: errAbsent})
	return &store{
		nodes:           newInformer("nodes", nodes.Trim, absent, listWatch(server)),
		deviceResources: newInformer("device classes", suppliedResource, absent),
		priorityClasses: newInformer("priority classes", trimPriorityClass, absent),
		runtimeClasses:  newInformer("runtime classes", trimRuntimeClass, absent),
	}
}

func startWatcher(t *testing.T, server *nodeServer) (w *watcher, logged *atomic.Int32) {
	logged = &atomic.Int32{}
	w = newWatcher(clusterOn(server), funcr.New(func(_, _ string) { logged.Add(1) }, funcr.Options{}))
	if w.ready(nil) == nil {
		t.Error("ready before anything was read")
	}
	go func() { _ = w.Start(t.Context()) }()
	server.after(func() {})
	if err := w.ready(nil); err != nil {
		t.Fatal(err)
	}
	return w, logged
}

func expectNodes(t *testing.T, c *store, want uint) {
	t.Helper()
	var got uint
	if summary := c.Nodes(); summary != nil {
		got = summary.Matching(&corev1.PodSpec{}).Count()
	}
	if got != want {
		t.Fatalf("got %d nodes, want %d", got, want)
	}
}

func TestTheSummaryFollowsTheNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &nodeServer{nodes: pageSize + 1}
		w, logged := startWatcher(t, server)
		expectNodes(t, w.cluster, pageSize+1)

		before, heartbeat := w.cluster.Nodes(), cloudNode(0)
		heartbeat.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, LastHeartbeatTime: metav1.Now()}}
		server.after(func() { server.watcher.Modify(heartbeat) })
		if w.cluster.Nodes() != before {
			t.Error("a heartbeat rebuilt the summary")
		}

		server.after(func() { server.watcher.Delete(cloudNode(0)) })
		expectNodes(t, w.cluster, pageSize)

		server.after(func() {
			server.watcher.Action(watch.Bookmark, &corev1.Node{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "9"}})
			server.watcher.Stop()
		})
		if server.watchedFrom != "9" || server.lists != 2 {
			t.Errorf("the watch was resumed from %q after %d pages, want 9 after 2", server.watchedFrom, server.lists)
		}

		server.after(func() {
			server.nodes = 3
			server.watcher.Error(&apierrors.NewResourceExpired("too old").ErrStatus)
		})
		expectNodes(t, w.cluster, 3)
		if logged.Load() != 0 {
			t.Errorf("logged %d errors", logged.Load())
		}
	})
}

func TestAListThatCannotBeReadIsUnknownUntilItCan(t *testing.T) {
	for name, c := range map[string]struct {
		err    error
		logged int32
	}{"absent": {errAbsent, 0}, "forbidden": {errForbidden, 1}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &nodeServer{nodes: 2, err: c.err}
				w, logged := startWatcher(t, server)
				expectNodes(t, w.cluster, 0)
				if logged.Load() != c.logged || server.lists > 10 {
					t.Errorf("in a minute, %d attempts and %d errors logged", server.lists, logged.Load())
				}

				server.after(func() { server.err = nil })
				expectNodes(t, w.cluster, 2)

				server.after(func() {
					server.err = c.err
					server.watcher.Error(&apierrors.NewResourceExpired("too old").ErrStatus)
				})
				expectNodes(t, w.cluster, 0)
			})
		})
	}
}

func TestLoadFailsOnlyIfTheClusterDoesNotAnswer(t *testing.T) {
	got := map[string]string{}
	for name, err := range map[string]error{"absent": errAbsent, "forbidden": errForbidden, "down": errors.New("connection refused")} {
		if _, err := clusterOn(&nodeServer{err: err}).loadAll(t.Context()); err != nil {
			got[name] = err.Error()
		}
	}
	if diff := cmp.Diff(map[string]string{"down": "list nodes: connection refused"}, got); diff != "" {
		t.Error(diff)
	}
}

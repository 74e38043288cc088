package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/playground"
	"github.com/muster-dev/muster/e2e/tools"
)

// gangSize is the number of pods in examples/jobset.yaml. Each fills a node.
const gangSize = 4

const (
	podColumns   = `custom-columns=POD:.metadata.name,RANK:.metadata.labels.muster\.dev/rank,SCHEDULER:.spec.schedulerName,NODE:.spec.nodeName,PHASE:.status.phase`
	groupColumns = `custom-columns=PODGROUP:.metadata.name,MIN:.spec.minMember,OWNER:.metadata.ownerReferences[0].kind`
)

// show narrates real commands, and stops at the first one that does not go as told.
type show struct {
	cluster *cluster.Cluster
	out     io.Writer
	spare   cluster.Node
}

func demo(ctx context.Context, out io.Writer) error {
	s := show{out: out}
	if err := s.catchInFile(ctx); err != nil {
		return err
	}
	s.say("The rest takes a cluster. The first run builds Kubernetes from source, which takes some minutes.")
	nodes := playground.Nodes(gangSize)
	c := cluster.New(cluster.Options{
		Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet},
		Nodes:      nodes[:gangSize-1],
		Backend:    cluster.Coscheduling,
	})
	if _, err := tools.Kubectl.Path(ctx, os.Stderr); err != nil {
		return err
	}
	if err := c.Build(ctx); err != nil {
		return err
	}
	s.cluster, s.spare = c, nodes[gangSize-1]
	s.say("Starting Kubernetes, the JobSet controller and Muster, with three simulated nodes of 8 GPUs.")
	if err := c.Start(ctx); err != nil {
		return err
	}
	defer c.Stop()
	if err := c.EnableNamespace(ctx, corev1.NamespaceDefault); err != nil {
		return err
	}
	for _, scene := range []func(context.Context) error{s.refusal, s.waitingGang, s.boundGang} {
		if err := scene(ctx); err != nil {
			return err
		}
	}
	s.say(`That is all. "make up" starts a cluster that stays, for docs/tutorial.md.`)
	return nil
}

// catchInFile needs only Muster's own binary, so it has something to show while the cluster has yet to compile.
func (s show) catchInFile(ctx context.Context) error {
	binary, err := tools.Muster(ctx, os.Stderr)
	if err != nil {
		return err
	}
	s.say("Kubernetes would accept this JobSet. Its three pods would start, hold 24 GPUs, and wait for ever.")
	args := []string{"check", "examples/broken/launcher.yaml"}
	fmt.Fprintln(s.out, "$ muster", strings.Join(args, " "))
	check := exec.CommandContext(ctx, binary, args...)
	check.Stdout, check.Stderr = s.out, s.out
	if err := check.Run(); err != nil {
		return fmt.Errorf("muster check: %w", err)
	}
	return nil
}

func (s show) refusal(ctx context.Context) error {
	s.say("This JobSet can never run. Kubernetes and JobSet accept it; Muster names the field.")
	return s.kubectl(ctx, 1, "apply", "-f", "examples/broken/jobset.yaml")
}

func (s show) waitingGang(ctx context.Context) error {
	s.say("A good one gets its labels, its ranks and a gang. It needs four nodes, so no pod takes one of the three.")
	if err := s.kubectl(ctx, 0, "apply", "-f", "examples/jobset.yaml"); err != nil {
		return err
	}
	if err := s.awaitPods(ctx, "the scheduler has turned the whole gang away", turnedAway); err != nil {
		return err
	}
	if err := s.kubectl(ctx, 0, "get", "podgroups", "-o", groupColumns); err != nil {
		return err
	}
	return s.kubectl(ctx, 0, "get", "pods", "-o", podColumns)
}

func (s show) boundGang(ctx context.Context) error {
	s.say("A fourth node joins. When the scheduler next tries, within 30 seconds, it binds all four together.")
	if err := s.cluster.CreateNode(ctx, s.spare); err != nil {
		return err
	}
	if err := s.awaitPods(ctx, "the gang runs", cluster.IsReady); err != nil {
		return err
	}
	return s.kubectl(ctx, 0, "get", "pods", "-o", podColumns)
}

func (s show) say(text string) { fmt.Fprintf(s.out, "\n# %s\n", text) }

func (s show) kubectl(ctx context.Context, wantExitCode int, args ...string) error {
	typed := make([]string, len(args))
	for i, arg := range args {
		if typed[i] = arg; strings.ContainsAny(arg, `\[`) {
			typed[i] = "'" + arg + "'"
		}
	}
	fmt.Fprintln(s.out, "$ kubectl", strings.Join(typed, " "))
	result, err := s.cluster.Kubectl(args...).Exec(ctx)
	if err != nil {
		return err
	}
	fmt.Fprint(s.out, result.Stderr, result.Stdout)
	if result.ExitCode != wantExitCode {
		return fmt.Errorf("kubectl exited with %d, and should have with %d", result.ExitCode, wantExitCode)
	}
	return nil
}

func (s show) awaitPods(ctx context.Context, what string, holds func(corev1.Pod) bool) error {
	return cluster.Poll(ctx, what, func(ctx context.Context) error {
		pods, err := s.cluster.Pods(ctx, corev1.NamespaceDefault)
		if err != nil {
			return err
		}
		if len(pods) != gangSize {
			return fmt.Errorf("%d pods", len(pods))
		}
		for _, pod := range pods {
			if !holds(pod) {
				return fmt.Errorf("pod %s on node %q: %+v", pod.Name, pod.Spec.NodeName, pod.Status.Conditions)
			}
		}
		return s.podGroupExists(ctx)
	})
}

func (s show) podGroupExists(ctx context.Context) error {
	groups := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "scheduling.x-k8s.io/v1alpha1", Kind: "PodGroupList"}}
	if err := s.cluster.Client.List(ctx, groups); err != nil || len(groups.Items) > 0 {
		return err
	}
	return errors.New("no PodGroup")
}

func turnedAway(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse
	})
}

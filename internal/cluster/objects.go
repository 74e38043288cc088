package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// finder looks objects up by name, since a watch would hold every account and claim of the cluster.
type finder struct {
	core corev1client.CoreV1Interface
	// forUser says that it runs once, with a user's own rights. Only then does it read Secrets and ConfigMaps.
	forUser bool
	// answers holds a *facts.Object for each lookup, which is nil where the API server gave no answer.
	answers *cache.LRUExpireCache
}

type lookup struct {
	namespace string
	podspec.Reference
}

func newFinder(core corev1client.CoreV1Interface) *finder {
	const mostRemembered = 1024
	return &finder{core: core, answers: cache.NewLRUExpireCache(mostRemembered)}
}

// Find asks for all that it does not remember at once, and within one time limit.
func (f *finder) Find(namespace string, references []podspec.Reference) facts.Objects {
	const mostAsked, mostAtOnce, usersTimeout = 32, 8, 30 * time.Second
	found := facts.Objects{}
	var unknown []lookup
	for _, reference := range references {
		key := lookup{namespace, reference}
		if answer, remembered := f.answers.Get(key); !remembered {
			if f.mayAsk(key) && (f.forUser || len(unknown) < mostAsked) {
				unknown = append(unknown, key)
			}
		} else if object := answer.(*facts.Object); object != nil {
			found[reference] = *object
		}
	}
	if len(unknown) == 0 {
		return found
	}
	timeout := lookupTimeout
	if f.forUser {
		timeout = usersTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for _, key := range unknown {
		group.Go(func() error {
			if object := f.ask(ctx, key); object != nil {
				mu.Lock()
				defer mu.Unlock()
				found[key.Reference] = *object
			}
			return nil
		})
	}
	_ = group.Wait() // None returns an error.
	return found
}

func (f *finder) mayAsk(key lookup) bool {
	return (f.forUser || key.Kind == podspec.ServiceAccount || key.Kind == podspec.Claim) &&
		len(content.IsDNS1123Label(key.namespace))+len(content.IsDNS1123Subdomain(key.Name)) == 0
}

// ask never has the server remember that an object is missing, since it may be created next.
func (f *finder) ask(ctx context.Context, key lookup) (answer *facts.Object) {
	switch object, err := f.get(ctx, key); {
	case apierrors.IsNotFound(err):
		answer = &facts.Object{Missing: true}
	case err == nil:
		answer = &object
	}
	if f.forUser || answer == nil || !answer.Missing {
		f.answers.Add(key, answer, presumedFor)
	}
	return answer
}

func (f *finder) get(ctx context.Context, key lookup) (facts.Object, error) {
	switch key.Kind {
	case podspec.ServiceAccount:
		_, err := f.core.ServiceAccounts(key.namespace).Get(ctx, key.Name, metav1.GetOptions{})
		return facts.Object{}, err
	case podspec.Claim:
		return getTrimmed(ctx, f.core.PersistentVolumeClaims(key.namespace).Get, key.Name, facts.OfClaim)
	case podspec.Secret:
		return getTrimmed(ctx, f.core.Secrets(key.namespace).Get, key.Name, facts.OfSecret)
	case podspec.ConfigMap:
		return getTrimmed(ctx, f.core.ConfigMaps(key.namespace).Get, key.Name, facts.OfConfigMap)
	}
	return facts.Object{}, errors.ErrUnsupported
}

func getTrimmed[T any](ctx context.Context, get func(context.Context, string, metav1.GetOptions) (T, error), name string, trim func(T) facts.Object) (facts.Object, error) {
	object, err := get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return facts.Object{}, err
	}
	return trim(object), nil
}

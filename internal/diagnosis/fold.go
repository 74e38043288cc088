package diagnosis

// causeOfEach asks for the cause of each pod, and folds equal causes into one.
func causeOfEach(pods []*pod, causeOf func(*pod) *Cause) []Cause {
	var causes []Cause
	for _, p := range pods {
		if cause := causeOf(p); cause != nil {
			causes = append(causes, *cause)
			causes[len(causes)-1].Pods = []string{p.Name}
		}
	}
	return fold(causes)
}

// fold merges causes with the same id and summary, and keeps the evidence of the first. So a summary
// must not name a pod.
func fold(causes []Cause) (folded []Cause) {
	for _, equal := range partition(causes, func(c Cause) [2]string { return [2]string{c.ID, c.Summary} }) {
		cause := equal[0]
		cause.Pods = nil
		for _, other := range equal {
			cause.Pods = append(cause.Pods, other.Pods...)
		}
		folded = append(folded, cause)
	}
	return folded
}

// partition divides items by a key, and keeps their order within the parts and among them.
func partition[T any, Key comparable](items []T, keyOf func(T) Key) (parts [][]T) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := places[key]; !seen {
			places[key], parts = len(parts), append(parts, nil)
		}
		parts[places[key]] = append(parts[places[key]], item)
	}
	return parts
}

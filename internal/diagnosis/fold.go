package diagnosis

import "slices"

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
	places := map[[2]string]int{}
	for _, cause := range causes {
		key := [2]string{cause.ID, cause.Summary}
		if i, seen := places[key]; seen {
			folded[i].Pods = append(folded[i].Pods, cause.Pods...)
			continue
		}
		places[key], cause.Pods = len(folded), slices.Clone(cause.Pods)
		folded = append(folded, cause)
	}
	return folded
}

func namesOf(pods []*pod) []string {
	names := make([]string, len(pods))
	for i, p := range pods {
		names[i] = p.Name
	}
	return names
}

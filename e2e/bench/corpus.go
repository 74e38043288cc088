package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/tools"
)

const documentsPerFile = 100

// A corpus is the paths of what the checkers read.
type corpus struct {
	// workloads has a folder with all of them, and one with a tenth.
	workloads                map[factor]string
	broken, policies, schema string
}

func writeCorpus(ctx context.Context, dir string, count int) (corpus, error) {
	c := corpus{
		workloads: map[factor]string{1: filepath.Join(dir, "tenth"), 10: filepath.Join(dir, "all")},
		broken:    filepath.Join(dir, "broken"), policies: filepath.Join(dir, "policies.yaml"), schema: filepath.Join(dir, "jobset.json"),
	}
	return c, errors.Join(
		writeWorkloads(c.workloads[1], count/10), writeWorkloads(c.workloads[10], count),
		writeBroken(c.broken), writePolicies(c.policies), writeSchema(ctx, c.schema),
	)
}

func writeWorkloads(dir string, count int) error {
	const placeholder = "numbered"
	document, err := yaml.Marshal(payload.JobSet(placeholder, payload.Typical))
	if err = errors.Join(err, os.Mkdir(dir, 0o750)); err != nil {
		return err
	}
	for first := 0; first < count; first += documentsPerFile {
		var documents [][]byte
		for i := first; i < min(count, first+documentsPerFile); i++ {
			documents = append(documents, bytes.Replace(document, []byte(placeholder), fmt.Append(nil, "train-", i), 1))
		}
		if err := writeDocuments(filepath.Join(dir, fmt.Sprint(first, ".yaml")), documents...); err != nil {
			return err
		}
	}
	return nil
}

// writeBroken writes a JobSet with a fault that rules find, and one that a schema finds.
func writeBroken(dir string) error {
	set := payload.Broken()["accelerator-limit"]
	set.Spec.ReplicatedJobs[0].Template.Spec.Template.Spec.Containers[0].Name = ""
	document, err := yaml.Marshal(set)
	if err = errors.Join(err, os.Mkdir(dir, 0o750)); err != nil {
		return err
	}
	return writeDocuments(filepath.Join(dir, "broken.yaml"), bytes.Replace(document, []byte(`name: ""`), []byte("namex: trainer"), 1))
}

func writePolicies(path string) error {
	var documents [][]byte
	for _, policy := range payload.Policies(usualPolicies) {
		document, err := yaml.Marshal(policy)
		if err != nil {
			return err
		}
		documents = append(documents, document)
	}
	return writeDocuments(path, documents...)
}

func writeDocuments(path string, documents ...[]byte) error {
	return os.WriteFile(path, bytes.Join(documents, []byte("---\n")), 0o600)
}

// writeSchema writes the schema of JobSet's CRD, as kubeconform's own converter would.
func writeSchema(ctx context.Context, path string) error {
	source, err := tools.JobSet.Source(ctx, "sigs.k8s.io/jobset")
	if err != nil {
		return err
	}
	manifest, err := os.ReadFile(filepath.Join(source, "config/components/crd/bases/jobset.x-k8s.io_jobsets.yaml"))
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(manifest, &crd); err != nil {
		return err
	}
	schema := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	refuseUnknownFields(schema)
	content, err := json.Marshal(schema)
	return errors.Join(err, os.WriteFile(path, content, 0o600))
}

func refuseUnknownFields(schema *apiextensionsv1.JSONSchemaProps) {
	for name, property := range schema.Properties {
		refuseUnknownFields(&property)
		schema.Properties[name] = property
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: false}
	}
	if schema.Items != nil {
		refuseUnknownFields(schema.Items.Schema)
	}
}

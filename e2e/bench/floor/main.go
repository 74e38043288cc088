// Command floor allows everything: on /allow through controller-runtime's handler, and on /lean with Muster's decoder.
package main

import (
	"bytes"
	"context"
	"flag"
	"log"
	"net/http"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admission/v1"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

func main() {
	options := webhook.Options{Host: "127.0.0.1"}
	flag.IntVar(&options.Port, "port", 0, "Port on loopback.")
	flag.StringVar(&options.CertDir, "cert-dir", "", "Folder with tls.crt and tls.key.")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())

	server := webhook.NewServer(options)
	server.Register("/allow", &admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Allowed("")
	})})
	server.Register("/lean", http.HandlerFunc(allow))
	log.Fatal(server.Start(context.Background()))
}

func allow(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	if _, err := body.ReadFrom(r.Body); err != nil || jsondoc.DecodeEnvelope(body.Bytes(), &review) != nil || review.Request == nil {
		http.Error(w, "not an AdmissionReview", http.StatusBadRequest)
		return
	}
	review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsondoc.Marshal(review))
}

// Command floor is the cheapest webhook that controller-runtime can serve: it allows everything.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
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
	log.Fatal(server.Start(context.Background()))
}

// Package server is "muster serve": it runs the webhooks on every replica, and the reconciler on
// the one that holds the lease.
package server

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/webhooks"
)

// Command returns the serve command.
func Command(catalog admission.Catalog) *cobra.Command {
	o := options{catalog: catalog}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the admission webhooks and the reconciler",
		Long: `Run the admission webhooks and the reconciler.

Every replica answers admission requests; the one that holds the lease also reconciles.
On SIGTERM a replica gives up the lease, reports unready, keeps answering for the drain
period, and then finishes its open requests. A second signal ends it at once.`,
		Example: `  # In a pod, with a CA of Muster's own
  muster serve --gang-backend=scheduler-plugins

  # For two namespaces only, with a certificate from files
  muster serve --namespaces=research,training --cert-source=files --cert-dir=/etc/muster/tls`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.validate(); err != nil {
				return err
			}
			if !cmd.Flags().Changed("owner-kinds") {
				o.ownerKinds = webhooks.DefaultOwnerKinds(catalog.Kinds)
			}
			log, err := o.logging.newLogger(cmd.ErrOrStderr())
			if err != nil {
				return err
			}

			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop)
			return serve(ctx, &o, log)
		},
	}
	o.addFlags(cmd.Flags())
	return cmd
}

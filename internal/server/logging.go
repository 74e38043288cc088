package server

import (
	"fmt"
	"io"
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// logLevels end at debug on purpose: at higher verbosity client-go prints whole objects, and with
// them users' environment variables.
var logLevels = map[string]zapcore.Level{"debug": zap.DebugLevel, "info": zap.InfoLevel, "error": zap.ErrorLevel}

var logFormats = map[string]func(zapcore.EncoderConfig) zapcore.Encoder{
	"json": zapcore.NewJSONEncoder,
	"text": zapcore.NewConsoleEncoder,
}

type loggingOptions struct {
	level, format string
}

func (o *loggingOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.level, "log-level", "info", "debug, info or error")
	flags.StringVar(&o.format, "log-format", "json", "json or text")
}

func (o *loggingOptions) newLogger(out io.Writer) (logr.Logger, error) {
	level, ok := logLevels[o.level]
	if !ok {
		return logr.Logger{}, fmt.Errorf("--log-level: %q is not debug, info or error", o.level)
	}
	newEncoder, ok := logFormats[o.format]
	if !ok {
		return logr.Logger{}, fmt.Errorf("--log-format: %q is not json or text", o.format)
	}
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	config.EncodeDuration = zapcore.StringDurationEncoder
	return zapr.NewLogger(zap.New(zapcore.NewCore(newEncoder(config), zapcore.Lock(zapcore.AddSync(out)), level))), nil
}

// routeLibraryLogs gives the process one log format. The standard logger, which net/http uses,
// follows slog's default.
func routeLibraryLogs(log logr.Logger) {
	ctrllog.SetLogger(log)
	klog.SetLogger(log)
	slog.SetDefault(slog.New(logr.ToSlogHandler(log)))
}

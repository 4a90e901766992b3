package child

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// EndSignals returns the signals on which a run saves its work and ends. It leaves
// out those that the process was started to ignore, such as SIGHUP under nohup.
// Catching one would also stop a child process from ignoring it.
func EndSignals() []os.Signal {
	// A shell starts a background job with SIGINT and SIGQUIT ignored. Go's runtime
	// remembers that only of SIGINT.
	if signal.Ignored(os.Interrupt) {
		signal.Ignore(syscall.SIGQUIT)
	}
	return slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}, signal.Ignored)
}

// Signals catches the [EndSignals], until stop is called. Call it before anything
// is recorded, and call stop only after the cassette is saved.
func Signals() (signals chan os.Signal, stop func()) {
	signals = make(chan os.Signal, 4)
	signal.Notify(signals, EndSignals()...)
	return signals, func() { signal.Stop(signals) }
}

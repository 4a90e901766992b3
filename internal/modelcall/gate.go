package modelcall

import "github.com/tooltape/tooltape/cassettes"

// A Gate decides whether a request may go to the provider. If it returns no
// error, the caller sends the request and then calls ended with the exchange.
type Gate func(request cassettes.Request) (ended func(*cassettes.Exchange), err error)

package rpc

// A server's notification can point to a request in two ways: by the request's
// progress token, or by the id of the request that began a subscription.
const (
	askedToken       = "params._meta.progressToken"
	reportedToken    = "params.progressToken"
	subscription     = `params._meta.io\.modelcontextprotocol/subscriptionId`
	endsSubscription = `result._meta.io\.modelcontextprotocol/subscriptionId`
)

// IsAddressed reports whether a server's message says which request it belongs to.
func (m Message) IsAddressed() bool {
	return m.IsAnswer() || m.Method == Progress || m.get(subscription).Exists()
}

// BelongsTo reports whether a server's message says that it belongs to request.
func (m Message) BelongsTo(request Message) bool {
	switch {
	case m.IsAnswer():
		return m.ID == request.ID
	case m.Method == Progress:
		return idText(m.get(reportedToken)) == idText(request.get(askedToken))
	}
	return idText(m.get(subscription)) == request.ID
}

// AddressedTo returns a server's recorded message as it must be sent to the client
// that made request. It returns false for progress that the client did not ask for.
func (m Message) AddressedTo(request Message) (Message, bool) {
	for _, path := range []string{subscription, endsSubscription} {
		if m.get(path).Exists() {
			m = m.with(path, request.ID)
		}
	}
	switch {
	case m.IsAnswer():
		return m.WithID(request.ID), true
	case m.Method == Progress:
		token := idText(request.get(askedToken))
		if token == "" {
			return Message{}, false
		}
		return m.with(reportedToken, token), true
	}
	return m, true
}

package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Interactions is Google's Interactions API. An answer is a list of steps. The
// API's earlier form had a list of outputs, and events named content.* for step.*.
const Interactions Dialect = "gemini-interactions"

var interactions = descriptor{
	name:        Interactions,
	provider:    "gemini",
	matches:     isInteractions,
	sdkPath:     `/v1(beta\d*|alpha)?/interactions`,
	readPrompt:  readInteractionsPrompt,
	promptKeys:  []string{"agent", "system_instruction", "input", "tools", "previous_interaction_id"},
	framings:    sseOrArray,
	isLastEvent: func(data []byte) bool { return endsInteraction(gjson.ParseBytes(data)) },
	newDecoder:  func() decoder { return new(interactionsDecoder) },
}

// isInteractions leaves out a background request, whose answer comes from a later GET.
func isInteractions(p post) bool {
	if p.verb != "interactions" {
		return false
	}
	namesModel := p.has("model") || p.has("agent")
	return p.has("input") && namesModel && !gjson.GetBytes(p.body, "background").Bool()
}

func endsInteraction(e gjson.Result) bool {
	kind := e.Get("event_type").Str
	return kind == "interaction.completed" || kind == "interaction.complete"
}

type interactionsDecoder struct {
	id, model, status string
	usage             gjson.Result
	steps             indexedParts
	ended             bool
}

func (d *interactionsDecoder) readWhole(doc gjson.Result) bool {
	d.readInteraction(doc)
	return d.status != "" && d.status != "in_progress" && d.status != "queued"
}

// readInteraction reads a whole answer, or the summary in a stream's first or last event.
func (d *interactionsDecoder) readInteraction(interaction gjson.Result) {
	d.id = cmp.Or(interaction.Get("id").Str, d.id)
	d.model = cmp.Or(interaction.Get("model").Str, d.model)
	d.status = cmp.Or(interaction.Get("status").Str, d.status)
	if usage := interaction.Get("usage"); usage.IsObject() {
		d.usage = usage
	}
	if len(d.steps.list) == 0 {
		d.steps.appendAll(firstOf(interaction, "steps", "outputs"))
	}
}

func (d *interactionsDecoder) readEvent(e gjson.Result) {
	switch e.Get("event_type").Str {
	case "step.start", "content.start":
		d.steps.at(e.Get("index")).addAll(firstOf(e, "step", "content"))
	case "step.delta", "content.delta":
		addStepDelta(d.steps.at(e.Get("index")), e.Get("delta"))
	default:
		d.readInteraction(e.Get("interaction"))
		d.ended = d.ended || endsInteraction(e)
	}
}

func addStepDelta(step *accumulator, delta gjson.Result) {
	switch kind := delta.Get("type").Str; {
	case kind == "text":
		step.add("text", delta.Get("text"))
	case kind == "thought_summary":
		step.add("summary", delta.Get("content.text"))
	case kind == "arguments_delta": // the first piece replaces the {} with which the step began
		step.add("arguments", delta.Get("arguments"))
	case strings.HasSuffix(kind, "_call"), strings.HasSuffix(kind, "_result"), attachmentTypes[kind] != "":
		step.addAll(delta)
	}
}

func (d *interactionsDecoder) finished(bool) bool { return d.ended }

var interactionStops = map[string]Stop{
	"requires_action":       StopCalls,
	"requires_continuation": StopPause,
	"incomplete":            StopLength,
	"budget_exceeded":       StopLength,
}

func (d *interactionsDecoder) turn() Turn {
	b := turnBuilder{Turn: Turn{ID: d.id, Model: d.model}}
	for _, step := range d.steps.list {
		b.addInteractionStep(step.value())
	}
	b.Usage = Usage{
		Input:      tokenCount(d.usage.Get("total_input_tokens")),
		Output:     tokenCount(d.usage.Get("total_output_tokens")),
		Prompt:     sum(d.usage, "total_input_tokens", "total_tool_use_tokens"),
		Cached:     sum(d.usage, "total_cached_tokens"),
		Completion: sum(d.usage, "total_output_tokens", "total_thought_tokens"),
	}
	switch d.status {
	case "failed", "cancelled":
		b.Error = "the interaction's status is " + d.status
	case "in_progress":
	default:
		b.Stop = stopFor(d.status, interactionStops, StopEnd)
	}
	return b.turn()
}

func (b *turnBuilder) addInteractionStep(step gjson.Result) {
	kind := step.Get("type").Str
	serverTool, isCall := strings.CutSuffix(kind, "_call")
	switch {
	case kind == "model_output", kind == "text":
		for piece := range elements(step.Get("content")) {
			b.addContent(piece)
		}
		b.addText(step.Get("text").Str)
	case kind == "thought":
		b.addReasoning(textOf(step.Get("summary"), ""))
	case kind == "function_call":
		b.addCall(newCall(step.Get("id").Str, step.Get("name").Str, step.Get("arguments")))
	case isCall:
		b.addServerCall(newCall(step.Get("id").Str, serverTool, step.Get("arguments")))
	case strings.HasSuffix(kind, "_result"):
		b.addServerResult(step.Get("call_id").Str, step.Get("result"))
	default:
		b.addAttachment(step)
	}
}

func readInteractionsPrompt(b *promptBuilder, key string, value gjson.Result) {
	switch key {
	case "agent":
		b.Model = value.Str
	case "system_instruction":
		b.addSystem(value)
	case "previous_interaction_id":
		b.PreviousID = value.Str
	case "tools":
		b.addTools(value)
	case "generation_config":
		b.ToolChoice = interactionsToolChoice(value.Get("tool_choice"))
	case "input":
		for entry := range elements(value) {
			b.addInteractionInput(entry)
		}
	}
}

// interactionsToolChoice returns the tool's name if the model must call one particular tool.
func interactionsToolChoice(choice gjson.Result) string {
	mode := geminiModes[strings.ToUpper(cmp.Or(choice.Str, choice.Get("allowed_tools.mode").Str))]
	allowed := choice.Get("allowed_tools.tools").Array()
	if mode == "required" && len(allowed) == 1 {
		return allowed[0].Str
	}
	return mode
}

// addInteractionInput reads one entry of the input: a step, a turn that has a
// role, or a piece of the user's message.
func (b *promptBuilder) addInteractionInput(entry gjson.Result) {
	if !entry.Get("role").Exists() {
		b.addInteractionPiece(entry, false)
		return
	}
	for piece := range elements(entry.Get("content")) {
		b.addInteractionPiece(piece, entry.Get("role").Str == "model")
	}
}

func (b *promptBuilder) addInteractionPiece(piece gjson.Result, inModelTurn bool) {
	kind := piece.Get("type").Str
	byModel := kind == "model_output" || kind == "thought" || strings.HasSuffix(kind, "_call")
	switch {
	case kind == "function_result":
		result := piece.Get("result")
		m := resultMessage(piece.Get("call_id").Str, piece.Get("name").Str, result)
		m.Text = cmp.Or(m.Text, result.Raw)
		b.addMessage(m)
	case inModelTurn && piece.Type == gjson.String:
		b.assistant().addText(piece.Str)
	case inModelTurn, byModel:
		b.assistant().addInteractionStep(piece)
	case kind == "user_input":
		b.addMessage(userMessage(piece.Get("content")))
	case !userMessage(piece).isEmpty():
		b.addMessage(userMessage(piece))
	}
}

package render

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// JSON writes a value as indented JSON that is safe to print.
func JSON(w io.Writer, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, plain.JSON(string(data)))
	return err
}

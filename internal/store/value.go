package store

// Value returns what a nullable column holds, or the zero value for NULL.
func Value[T any](column *T) (value T) {
	if column != nil {
		value = *column
	}
	return value
}

package cli

// headroom is never touched, so it takes no memory. But the collector counts
// it, and so lets that much more garbage gather between two runs.
var headroom []byte

// CollectLessOften is for a busy program that keeps little. It would
// otherwise collect every few megabytes, at a fifth of all its work.
func CollectLessOften() { headroom = make([]byte, 16<<20) }

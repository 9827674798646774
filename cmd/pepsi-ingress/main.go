// Pepsi-ingress receives mail over SMTP and LMTP, and stores it in the queue.
package main

import "pepsi/internal/ingress"

func main() { ingress.Program.Main() }

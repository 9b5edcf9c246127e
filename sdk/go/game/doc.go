// Package game is the game's end of the Seatline link. A studio writes an [Adapter]; the package
// turns its results into frames and the service's commands into calls.
//
// The game holds authority over its state and its clock. Each [Match] has two halves, which meet
// in one small locked queue:
//
//   - The game's half runs only inside [Match.Tick], [Match.Poll] and [Match.Run], on the caller's
//     goroutine. It alone calls the adapter and the bots, and it never waits for the network.
//   - The network's half runs on the [Client]'s goroutines. It numbers, keeps and repeats frames,
//     drops repeated commands, sends heartbeats and reconnects.
//
// A match stands at tick 0 until the service starts it, steps until every team is final, and is
// done once the service has stored its result. While the service is silent, a realtime match gives
// its agents' seats to the game's bots and a lockstep match waits. A fault that repeating cannot
// mend (a panic, a refused key or frame, an unknown match) ends the match concerned with an error.
//
// A match that only waits is put to sleep by the service, and then has no timer and sends nothing
// until it is wanted or a human moves. [Client.Attach] lets a new process take a match over: it
// rebuilds the game from a checkpoint and the record, as [Rebuild] does, and fences the last process.
//
// [Client.Simulate] plays the service's practice jobs through the same two halves. A [Local] match
// has the game's half alone, and a function in place of the network.
package game

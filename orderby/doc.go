// Package orderby sorts the rows of a table, as SQL's ORDER BY does.
//
// A [Column] is a view of a slice, of Arrow's buffers or of a key function. It may
// descend, and have nulls at either end. [Argsort], [Top] and [Groups] return
// positions of rows, and [Permute] and [Sort] move items into such an order.
//
// Every result is that of [slices.SortStableFunc] with the plain comparison, on any
// CPU and with any options. A column is read only for the rows that are likely to
// tie on those before it. Bad arguments panic before anything is written.
//
// # Options
//
// The options are those of package [sortkernels]. Its Descending reverses every
// column, and leaves the nulls at the end that was asked for. MaxScratch has no effect.
//
// # Memory
//
// Scratch memory is pooled. Beside the positions, a sort usually takes 26 to 34 bytes
// a row. Permute and Sort also take a copy of the items. What Top takes follows the
// number of rows that it returns.
package orderby

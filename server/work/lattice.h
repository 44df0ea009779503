/* The bank of an order that asks for accelerations or stages. Hosts get it as a file, like any
 * other.
 */
#ifndef OC_LATTICE_H
#define OC_LATTICE_H

#include "server/work/order.h"

/* Writes the bank to a temporary file, and has the order name that file. Only a search in stages
 * keeps its limits beside it. `path` must outlive the order. Remove the file in any case. */
oc_status oc_write_lattice(oc_order *order, oc_path *path);

#endif

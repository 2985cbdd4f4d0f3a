package dev.millrace.console;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;

/** The services of the hub that the console shows. */
record HubServices(Hub hub, HubAdmin admin, HubTables tables, Recordings recordings) {}

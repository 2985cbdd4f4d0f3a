package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.transport.Ticket;
import dev.millrace.itests.FuzzedInput;
import java.util.List;
import java.util.function.UnaryOperator;

/** The fuzz target for Flight tickets. It is in this package to reach the parser. */
public final class FuzzedTickets {
  private FuzzedTickets() {}

  /** The query is run too, since only that reads the times, rules and names in a ticket. */
  public static void ticket(byte[] input) {
    Ticket ticket = TicketParser.read(FuzzedInput.stretched(input));
    if (ticket.table() == null) {
      Recordings recordings = FuzzedInput.recordings();
      FuzzedInput.readAll(
          Requests.run(ticket.query(), recordings, recordings::open, UnaryOperator.identity()));
    }
  }

  public static List<byte[]> seeds() {
    return FuzzedInput.json(
        "{'recording':'a','index':'frame','contents':['/** - /log'],'from':'+1','to':3,'fill-latest-at':true,'flat':true}",
        "{'recording':'*','property':{'robot.name':'ra'},'since':'2025-01-01','until':'1d','index':'frame','long':true}",
        "{'recording':['a','b'],'index':'time','at':['2023-11-14T22:13:21Z'],'max_age':'5s','fill_latest_at':true,'logged_at':true}",
        "{'recording':'fleet/b','index':'elapsed','around':'1us','window':'1ms','select':['elapsed','/speed:Scalars:scalars'],'not_null':'/speed:Scalars:scalars'}",
        "{'recording':'a','index':'frame','contents':'/arm/**','explode':true,'all_rows':true}",
        "{'entity':'/speed','property':['laps=3']}",
        "{'recording':'a','static':true,'contents':'/__properties/**'}",
        "{'recording':'\016*\017','index':'frame'}",
        "{'table':'stats','options':{'buckets':4}}");
  }
}

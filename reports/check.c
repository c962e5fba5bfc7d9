#include "reports/check.h"

#include "reports/details.h"

#include <em/profile.h>

const char *emi_graph_fault(const em_graph *graph)
{
    if (graph->block_count > EM_MAX_KEYS || graph->edge_count > EM_MAX_KEYS ||
        graph->line_count > EM_MAX_KEYS)
        return "a graph may have 1,048,576 blocks, edges and lines";
    if ((graph->block_count && !graph->blocks) || (graph->edge_count && !graph->edges) ||
        (graph->line_count && !graph->lines))
        return "one of the graph's arrays is NULL";
    for (uint32_t i = 1; i < graph->block_count; i++) {
        if (graph->blocks[i].offset <= graph->blocks[i - 1].offset)
            return "the graph's blocks are not by rising offset";
    }
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const em_edge *edge = &graph->edges[i];
        if (i > 0 && edge->key <= edge[-1].key)
            return "the graph's edges are not by rising key";
        if (edge->to >= graph->block_count ||
            (edge->from >= graph->block_count && edge->from != EM_NO_BLOCK))
            return "an edge names a block that the graph does not have";
    }
    for (uint32_t i = 1; i < graph->line_count; i++) {
        if (graph->lines[i].offset < graph->lines[i - 1].offset)
            return "the graph's lines are not by rising offset";
    }
    return NULL;
}

static bool keys_rise(const em_key_count *counts, uint32_t count)
{
    bool rise = true;
    for (uint32_t i = 1; i < count; i++)
        rise &= counts[i - 1].key < counts[i].key;
    return rise;
}

static bool edges_fit_graph(const em_method_record *record)
{
    if (record->graph.block_count == 0 || record->edge_count == 0)
        return true;
    bool fit = record->edge_count == record->graph.edge_count;
    for (uint32_t i = 0; fit && i < record->edge_count; i++)
        fit = record->edges[i].key == record->graph.edges[i].key;
    return fit;
}

const char *emi_method_fault(const em_method_record *record)
{
    if (!keys_rise(record->edges, record->edge_count) ||
        !keys_rise(record->blocks, record->block_count))
        return "the counts are not by rising key";
    for (uint32_t i = 1; i < record->site_count; i++) {
        if (record->sites[i].key <= record->sites[i - 1].key)
            return "the sites are not by rising key";
    }
    if (record->graph.block_count > 0 && record->block_count > 0 &&
        record->blocks[record->block_count - 1].key >= record->graph.block_count)
        return "a count names a block that the graph does not have";
    if (!edges_fit_graph(record))
        return "the edge counts are not those of the graph";
    const char *fault = emi_details_fault(record);
    return fault ? fault : emi_graph_fault(&record->graph);
}

const char *emi_event_fault(const em_event *event)
{
    return !event->method && event->kind != EM_EVENT_PURGED ? "the event names no method" : NULL;
}

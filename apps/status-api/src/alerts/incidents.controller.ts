import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { type Actor, Allow, Caller } from '@waybill/service';
import { ApiPage, type Page, UuidParam } from '../common';
import { IncidentDto, IncidentNoteDto, IncidentQuery, NewIncidentNoteDto } from './incident.dto';
import { IncidentsService } from './incidents.service';

@ApiTags('Incidents')
@Controller('v1/incidents')
export class IncidentsController {
  constructor(private readonly incidents: IncidentsService) {}

  @Get()
  @Allow('operator', 'viewer')
  @ApiOperation({ summary: 'List incidents' })
  @ApiPage(IncidentDto)
  list(@Query() query: IncidentQuery): Promise<Page<IncidentDto>> {
    return this.incidents.list(query);
  }

  @Get(':id')
  @Allow('operator', 'viewer')
  @ApiOperation({ summary: 'Read an incident' })
  @ApiOkResponse({ type: IncidentDto })
  get(@UuidParam('inc', 'incident') id: string): Promise<IncidentDto> {
    return this.incidents.get(id);
  }

  @Post(':id/notes')
  @Allow('operator')
  @ApiOperation({ summary: 'Add a public note to an incident' })
  @ApiCreatedResponse({ type: IncidentNoteDto })
  addNote(
    @Caller() caller: Actor,
    @UuidParam('inc', 'incident') id: string,
    @Body() { text }: NewIncidentNoteDto,
  ): Promise<IncidentNoteDto> {
    return this.incidents.addNote(caller, id, text);
  }

  @Delete(':id/notes/:noteId')
  @Allow('operator')
  @ApiOperation({ summary: 'Take a note off the public page' })
  @ApiOkResponse({ type: IncidentNoteDto })
  removeNote(
    @Caller() caller: Actor,
    @UuidParam('inc', 'incident') id: string,
    @UuidParam('note', 'note', 'noteId') noteId: string,
  ): Promise<IncidentNoteDto> {
    return this.incidents.removeNote(caller, id, noteId);
  }
}

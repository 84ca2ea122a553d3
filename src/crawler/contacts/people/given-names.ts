import { words } from '../../wording.js';

/** Common in the crawler's languages, and folded. Any other name needs more evidence from the page. */
export const GIVEN_NAMES = words(`
  aaron abby abdul abigail adam adele adrian adriana adrien agata agnes agnieszka ahmad ahmed aisha alain alan albert
  alberto aldo alejandra alejandro aleksandra alessandra alessandro alessia alex alexa alexander alexandra alexandre
  alexis alfonso alfred alfredo ali alice alicia alina aline alison allan allen allison alvaro alyssa amanda amber
  amelia amelie amir amit amy ana anders andre andrea andreas andres andrew andrzej andy angel angela angelika angelo
  angie anil anita anja anke ann anna anne annette annie annika anthony antoine anton antonella antonia antonio april
  armin arnaud arne arnold arthur artur arturo ashley astrid audrey aurelie axel barbara barry bart bartosz bas beata
  beate beatrice beatriz becky ben benedikt benjamin benoit bernard bernd bernhard bert bertrand beth bethany betty
  bettina beverly bianca bill billy birgit bjorn blake bo bob bobby bonnie boris brad bradley brandon brenda brendan
  brent brett brian bridget brigitte britta brittany brooke bruce bruno bryan caitlin caleb cameron camille cara carl
  carla carlo carlos carmen carol carole carolin carolina caroline carolyn carrie carsten casey catarina catherine
  cathy cecile cecilia cedric celine cesar chad chantal charles charlie charlotte chelsea cheryl chiara chloe chris
  christa christian christiane christie christina christine christoph christophe christopher chuck cindy claire clara
  clare claude claudia claudio claus clement cody colin colleen connie connor corey corinna corinne cornelia courtney
  craig cristina curtis cynthia cyril dagmar dale damian damien dan dana daniel daniela daniele danielle danny dario
  dariusz darren darryl dave david davide dawn dean debbie deborah debra deepak delphine denis denise dennis derek
  detlef diana diane didier diego dieter dietmar dimitri dirk dolores domenico dominic dominik dominique don donald
  donna doris dorota dorothy doug douglas drew duncan dustin dylan ed eddie edgar edith eduardo edward edwin eileen
  elaine elena eleanor eli elisa elisabeth elise elizabeth elke ella ellen elodie elzbieta emanuele emil emilie emilio
  emily emma emmanuel enrico enrique eric erica erich erik erika erin ernst erwin esther ethan etienne eugene eva evan
  evelyn ewa fabian fabien fabio fabrice fabrizio fatima federica federico felipe felix fernanda fernando filip
  filippo fiona florence florian frances francesca francesco francis francisco franck franco francois francoise frank
  franz franziska fred frederic frederick friedrich fritz gabriel gabriela gabriele gabrielle gail gareth gary gavin
  geert gemma gene geoff geoffrey georg george georges gerald gerard gerd gerhard giacomo gianluca gianni gilles
  gillian gina giorgia giorgio giovanna giovanni gisela giulia giulio giuseppe glen glenn gloria gonzalo gordon grace
  graham grant greg gregor gregory grzegorz gudrun guido guillaume guillermo gunter gunther gustavo guy hanna hannah
  hannes hans harald harold harry hartmut hassan heather hector heidi heike heiko heinrich heinz helen helena helene
  helga helmut hendrik henk henning henri henrik henry herbert hermann herve holger holly horst howard hubert hugh
  hugo ian ibrahim ignacio igor ilaria ina ines inge ingo ingrid irene irina iris isaac isabel isabella isabelle ivan
  iwona jacek jack jackie jacob jacqueline jacques jaime jake jakob jakub james jamie jan jana jane janet janice
  janina janine janusz jared jasmin jasmine jason javier jay jean jeanette jeanne jeff jeffrey jen jenna jennifer
  jenny jens jeremy jeroen jerome jerry jerzy jess jesse jessica jesus jill jim jimmy jo joachim joan joana joanna
  joanne joao joaquin jochen jodi jody joe joel joerg johan johann johanna johannes john johnny jon jonas jonathan
  joost jordan jordi jorg jorge jose josef joseph josh joshua joyce juan judith judy juergen julia julian juliana
  julie julien julio jurgen justin justine justyna jutta kai kamil kara karen karin karina karl karolina karsten
  katarzyna kate katharina katherine kathleen kathrin kathryn kathy katie katja katrin kay kayla kees keith kelly
  kelsey ken kenneth kerry kerstin kevin kim kimberly kirk kirsten klaus konrad konstantin krista kristen kristin
  kristina krzysztof kurt kyle laetitia lance lara larry lars laura laure lauren laurence laurent laurie lawrence lea
  leah lee leigh lena leo leon leonard leonardo leslie liam lily linda lindsay lindsey lionel lisa liz logan loic
  lorena lorenzo lori lorraine lothar louis louise luc luca lucas lucia lucie lucy ludwig luigi luis luisa lukas
  lukasz luke lutz lydia lynn maarten maciej magdalena maggie maike malcolm malgorzata mandy manfred manon manuel
  manuela marc marcel marcelo marcia marcin marco marcos marcus marek maren margaret margarita maria mariam marian
  mariana marianne marie marilyn marina marine mario marion marisa mariusz mark marko markus marta martha martin
  martina marvin mary maryam massimo mateusz mathias mathieu mathilde matt matteo matthew matthias matthieu maureen
  maurice maurizio mauro max maxime maximilian maya megan meghan mehmet melanie melinda melissa mercedes meredith mia
  michael michaela michal michel michele michelle miguel mike miranda miriam mirko mitch mitchell mohamed mohammad
  mohammed molly monica monika monique montserrat morgan moritz muhammad muriel mustafa nadia nadine nancy naomi
  natalia natalie natasha nate nathalie nathan nathaniel neal neil nelson nicholas nick nico nicola nicolas nicole
  niels nigel nikki niklas nils nina noah noel nora norbert norman nuno nuria olaf olga oliver olivia olivier omar
  oscar otto owen pablo paige pam pamela paola paolo pascal pascale pat patrice patricia patrick patrizia paul paula
  pauline paulo pawel pedro peggy penny pete peter petra phil philip philipp philippe phillip pierre pieter pietro
  pilar piotr priya rachael rachel rafael rafal rahul rainer raj rajesh ralf ralph ramon ramona randall randy raphael
  raquel raul ravi ray raymond rebecca regina reiner reinhard remi renata renate rene renee reza rhonda ricardo
  riccardo rich richard rick ricky rita rob robert roberta roberto robin robyn rocio rod rodney rodrigo roger roland
  rolf romain roman ron ronald ronnie rosa rose rosemary ross roxana roy ruben rudiger rudolf rui russ russell ruth
  ryan sabine sabrina sally salvador salvatore sam samantha samir samuel sander sandra sandrine sandro sandy sanjay
  santiago sara sarah sascha saskia scott sean sebastian sebastien serge sergio seth shane shannon sharon shaun shawn
  sheila shelley shelly sherry shirley siegfried silke silvia simon simona simone sofia sonia sonja sophia sophie
  spencer stacey stacy stan stanislaw stanley stefan stefania stefanie stefano steffen stella stephan stephane
  stephanie stephen steve steven stewart stuart sue sunil susan susana susanne suzanne sven sylvain sylvia sylvie
  tamara tammy tanja tanya tara tatiana taylor ted teresa terry theo theodore theresa thierry thijs thomas thorsten
  tiago tiffany till tim timo timothy tina tobias toby todd tom tomas tomasz tommaso tommy toni tony torsten tracey
  tracy travis trevor tristan troy tyler udo ulrich ulrike ursula ute uwe valentin valentina valeria valerie vanessa
  vera verena veronica veronika veronique vicente vicki vicky victor victoria vijay viktor vince vincent vincenzo
  virginia virginie vivian vladimir volker walter wanda warren wayne wei wendy werner wesley whitney wilhelm willem
  william willie wim wojciech wolfgang wouter xavier yann yannick yasmin yolanda yusuf yves yvonne zach zachary
  zbigniew zoe`);

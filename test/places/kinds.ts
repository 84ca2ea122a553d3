/** A category, then the ways in which people ask for it. After `!`, a neighbouring category that they do not mean. */
export const KINDS = `
general_dentistry !b2b_dental_lab: dentists, Dentist, dental clinics, dental offices, dental practices, family dentists, dentistry
orthodontics !general_dentistry: orthodontists
pediatric_dentistry !orthodontics: pediatric dentists, kids dentist
personal_injury_law !notary_public: lawyers, attorney, law firms, solicitors, law offices, personal injury lawyers
divorce_and_family_law !dui_law: divorce attorneys, family lawyers
immigration_law: immigration attorneys
criminal_defense_law: criminal lawyers
notary_public: notaries
plumbing !electrician: plumbers, plumbing companies, emergency plumber, plumbing contractors
hvac_service !hvac_supplier: HVAC, hvac contractors, heating and air conditioning, AC repair
electrician: electricians, electrical contractors
roofing: roofers, roofing companies, commercial roofers
building_contractor: general contractors, contractors, construction companies, builders
kitchen_remodeling: remodelers, kitchen remodelers
painting !paint_store: painters, house painters, painting contractors
lawn_service: landscapers, landscaping companies, lawn care
tree_service: arborists, tree removal
pest_control_service: pest control, exterminators
home_cleaning: cleaners, cleaning companies, maid services, house cleaning
janitorial_service: commercial cleaning, janitorial
key_and_locksmith: locksmiths
mover: movers, moving companies
handyman: handymen
solar_installation: solar installers, solar companies
pool_cleaning: pool service, pool cleaners
fence_and_gate_sales_service: fencing contractors, fence companies
flooring_contractor: flooring companies
garage_door_service: garage door repair
carpenter: carpenters
real_estate_agent !property_management: realtors, real estate agents, estate agents, real estate agencies, real estate brokers
property_management: property managers, property management companies
mortgage_broker: mortgage brokers
auto_insurance: insurance agents, insurance agencies, insurance brokers, insurance
accountant: accountants, CPAs, accounting firms
bookkeeper: bookkeepers, bookkeeping
tax_service: tax preparers
financial_advising: financial advisors, financial planners, wealth managers
bank_or_credit_union !atm: banks
credit_union !bank: credit unions
family_practice !veterinarian: doctors, physicians, GPs, primary care, medical clinics
chiropractic: chiropractors
physical_therapy: physical therapists, physiotherapists, physios
optometry: optometrists, eye doctors, opticians
dermatology: dermatologists
pediatric_clinic: pediatricians, paediatricians
psychotherapy !massage_therapy: therapists, counselors, mental health clinics
psychology: psychologists
podiatry: podiatrists
plastic_and_reconstructive_surgery: plastic surgeons
obstetrics_and_gynecology: OB/GYN, gynecologists
urgent_care_clinic: urgent care
acupuncture: acupuncturists
medical_spa !day_spa: med spas, medspa
pharmacy: pharmacies, chemists
general_hospital !animal_hospital: hospitals
assisted_living_facility: nursing homes, assisted living, care homes
home_health_care: home care agencies
veterinarian: vets, veterinarians, veterinary clinics, animal hospitals
pet_groomer: dog groomers, pet grooming
hair_salon: hair salons, hairdressers, salons
barber: barbers, barbershops, barber shops
nail_salon: nail salons
day_spa: spas
massage_therapy: massage therapists, massage
tattoo: tattoo shops, tattoo parlors
gym: gyms, fitness centers, health clubs
yoga_studio !gym: yoga, yoga studios
fitness_trainer: personal trainers
karate_club: martial arts schools
italian_restaurant !bar: restaurants, Italian restaurants, italian food, resturants
fast_food_restaurant: restaurants, fast food
pizza_restaurant: pizzerias, pizza places
sushi_restaurant: sushi
coffee_shop: coffee shops, cafés, cafes
bakery: bakeries
pub !sushi_restaurant: bars, pubs
brewery: breweries
caterer: caterers, catering companies
food_truck_stand: food trucks
motel: hotels
bed_and_breakfast: B&Bs, bed and breakfasts
automotive_repair !auto_dealer: auto repair shops, mechanics, car repair, garages
auto_body_shop: body shops, collision repair
used_auto_dealer: car dealerships, car dealers, used car lots
car_wash: car washes
tire_shop: tyre shops
towing_service: tow trucks, towing companies
gas_station: petrol stations
marketing_agency: marketing agencies, digital marketing agencies
advertising_agency: ad agencies
web_designer: web design agencies, web developers
software_development: software companies, tech companies
it_service_and_computer_repair: IT services, MSPs, computer repair
employment_agency: staffing agencies, recruiters
business_consulting: consultants
architect: architects, architecture firms
interior_design: interior designers
event_photography_service: photographers, wedding photographers
wedding_planning: wedding planners
florist: florists, flower shops
jewelry_store: jewelers, jewellery shops
womens_clothing_store: clothing stores, boutiques
furniture_store !furniture_repair: furniture stores
grocery_store: supermarkets, grocery stores
bookstore: book shops
bike_store: bicycle shops
cannabis_dispensary: dispensaries
child_care_and_day_care: daycares, child care centers
private_school !driving_school: schools, private schools
christian_place_of_worship: churches
charity_organization: nonprofits, non-profits, charities
funeral_service: funeral homes
self_storage_facility: self storage
dry_cleaning: dry cleaners
travel_agent: travel agencies
motor_freight_trucking: trucking companies
steel_fabricator: manufacturers
commercial_printer: print shops
florist !gift_shop: florists, fleuristes
gym !yoga_studio: gyms, gimnasios
fitness_trainer !train: trainers
pet_boarding !caterer: catteries
betting_center !bookstore: bookies
painting !shopping_mall: Maler
bar !attorney_or_law_firm: bares
casting_molding_service !foundation_repair: foundries
indian_restaurant !burger_restaurant: Indian takeaways, curry houses
family_practice !surgery: GP surgeries
bakery: boulangeries, Bäckereien, panaderías
attorney_or_law_firm: laywers
`
  .trim()
  .split('\n')
  .flatMap((line) => {
    const [categories, phrases] = line.split(': ');
    const [wanted, unwanted] = categories.split(' !');
    return phrases.split(', ').map((phrase) => ({ phrase, wanted, unwanted }));
  });
